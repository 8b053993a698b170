"""A VirtualMachine whose classes, static fields and objects are those of a live JVM."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

import jpype

from graal_py.classfile.target import Target
from graal_py.errors import CompileError
from graal_py.graph.graph import Graph
from graal_py.java.world import World
from graal_py.meta.types import JavaType
from graal_py.program import Program
from graal_py_hotspot_hsail.compiler.backend import HSAILHotSpotBackend
from graal_py_hotspot_hsail.compiler.engine import ExecutionEngine
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.jvm.classes import LiveTypes, LoadedClasses
from graal_py_hotspot_hsail.jvm.initializer import LiveInitializer
from graal_py_hotspot_hsail.jvm.machine import Java, live_jdk
from graal_py_hotspot_hsail.options import Options

# Is shown the graphs parsed so far, and adds the classes of the objects that they can reach.
Explorer = Callable[[list[Graph]], None]


class LiveVirtualMachine(VirtualMachine):
    def __init__(self, classes: Java, home: Java, options: Options, shares_statics: bool) -> None:
        """`home` is the class that the module is named after."""
        name = str(classes.meet(home)).partition("$$Lambda")[0].replace(".", "/")
        super().__init__(Target(name, [LoadedClasses(classes)]), None, live_jdk().home, options)
        self._engine = engine = _LiveEngine(self)
        self.initializer, self.natives = engine.initializer, engine.natives
        self.types = LiveTypes(classes, self.meta, engine.linker)
        self.initializer.classes, self.initializer.types = classes, self.types
        self.initializer.shares_statics = shares_statics
        self.shared_arrays: set[JavaType] = set()  # See World.
        self.explorer: Explorer | None = None
        self.may_intern = True  # In a table of the device's own.
        engine.interpreter.natives["graalpy/vm/Host.hashInJvm"] = self._hash_in_jvm

    def _hash_in_jvm(self, handle: int) -> int:
        """For an initialiser that fills a hash table, before the Atlas has paired its keys."""
        heap, twin = self.heap, None
        if type := heap.mirrors.get(handle):
            twin = self.types.find_class(type)
        elif enum := next((t for t in heap.type_of(handle).superclasses() if t.is_enum), None):
            twin = self.types.class_of(enum).getEnumConstants()[heap.get(handle, "ordinal")]
        return int(jpype.JClass("java.lang.System").identityHashCode(twin))


class _LiveEngine(ExecutionEngine):
    initializer_class = LiveInitializer
    initializer: LiveInitializer
    vm: LiveVirtualMachine

    def _expect_arguments(self, world: World, descriptors: list[str]) -> None:
        """The explorer knows, and a guess could bring in code that no object here would run."""

    def _backend(self, *arguments: Any) -> HSAILHotSpotBackend:
        backend = super()._backend(*arguments)
        backend.program.world.shared_arrays = self.vm.shared_arrays
        if not self.vm.may_intern:
            plugins = backend.program.context.substitutions.plugins
            plugins["graalpy/lang/StringTable.intern"] = _refuse_to_intern
        if self.vm.explorer:
            backend.program = _ExploringProgram(backend.program, self.vm.explorer)
        return backend


def _refuse_to_intern(*arguments: object) -> NoReturn:
    raise CompileError("String.intern needs the JVM's own table", hint="intern outside the kernel")


class _ExploringProgram(Program):
    """The code decides which objects a launch brings, and their classes decide what code there is.

    So the two grow in turn, and each method is parsed about once.
    """

    def __init__(self, program: Program, explorer: Explorer) -> None:
        super().__init__(program.context, program.pipeline)
        self._explorer = explorer

    def close(self) -> None:
        known = -1
        while known < len(self.world.types):
            super().close()
            known = len(self.world.types)
            self._explorer([unit.graph for unit in self.units()])
