"""A live virtual machine has the classes, the static fields and the objects of a running JVM."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import NoReturn

from graal_py.errors import CompileError
from graal_py.graph.graph import Graph
from graal_py.java.context import Compilation, HeapContext
from graal_py.java.world import World
from graal_py.meta.exceptions import Reason
from graal_py.meta.heap import NULL, Heap
from graal_py.meta.kinds import BOXES, LONG, OBJECT
from graal_py.meta.types import EntryPoint, JavaType, SourcePosition
from graal_py.nodes.values import constant
from graal_py.replacements.registry import Substitutions
from graal_py_hotspot_hsail.compiler.engine import ExecutionEngine
from graal_py_hotspot_hsail.compiler.phases.locks import LIBRARY_LOCK
from graal_py_hotspot_hsail.compiler.sites import Event, SiteTable
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine, VMState
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.classes import LiveTypes, live_target
from graal_py_hotspot_hsail.jvm.copying.initializer import LiveInitializer
from graal_py_hotspot_hsail.jvm.copying.shared_memory import SharedHeap
from graal_py_hotspot_hsail.jvm.service import CompilerService
from graal_py_hotspot_hsail.jvm.shortcuts import SEGMENTS, ShortcutSubstitutions
from graal_py_hsail.replacements import MathMode

# Is shown the graphs parsed so far, and adds the classes of the objects that they can reach.
Explorer = Callable[[list[Graph]], None]

STACK_LIMIT = "a work-item needs more than the device's stack"
_SEGMENT_FAILURE = "an access to a memory segment fails"  # Its message takes much code.

# Java leaves the last bits of these open, and HotSpot's are not a device's.
_INEXACT = (
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"),
    *("exp", "expm1", "log", "log10", "log1p", "pow", "cbrt", "hypot"),
)


class Purpose(Enum):
    """Says how much a device may differ from the JVM. See graal_py.copying.Engine."""

    SOLE = auto()
    DEMANDED = auto()
    CHOSEN = auto()


class LiveVirtualMachine(VirtualMachine):
    heap: SharedHeap

    def __init__(self, service: CompilerService, ask: Ask, home: str, purpose: Purpose) -> None:
        """Start from `home`, the JVM's name for the class that the module is named after."""
        super().__init__(live_target(ask, home), None, service.jdk.home, service.options)
        self.ask, self.purpose = ask, purpose
        # The messages of the traps that stand for some code until a work-item gets there.
        self.cold_paths = set() if purpose is Purpose.SOLE else {LIBRARY_LOCK, _SEGMENT_FAILURE}
        sites = SiteTable() if purpose is Purpose.SOLE else _SitesWithoutOverflow()
        self.resume(VMState(SharedHeap(self.meta, self.config), sites))
        self._engine = engine = _LiveEngine(self)
        self.initializer = engine.initializer
        self.types = LiveTypes(ask, self.meta, engine.linker)
        self.initializer.connect(ask, self.types, service.shares_statics)
        self.shared_arrays: set[JavaType] = set()  # See World.
        self.explorer: Explorer | None = None
        engine.interpreter.natives["graalpy/vm/Host.hashInJvm"] = self._hash_in_jvm

    def reseed(self) -> None:
        """Give the unseeded generators new seeds, so that each launch draws other numbers."""
        self.engine.natives.reseed()
        for type in self.initializer.initialized:  # SplittableRandom and its like have their own.
            if type.is_system and (seeds := type.find_field("defaultGen")) and seeds.is_static:
                counter = self.heap.read(OBJECT, self.heap.static_offset(seeds))
                if counter:
                    self.heap.set(counter, value=secrets.randbits(LONG.bits))

    def _hash_in_jvm(self, handle: int) -> int:
        """Return the hash of a class or an enum constant, for an initialiser that needs it now."""
        heap, name, ordinal = self.heap, None, -1
        if type := heap.mirrors.get(handle):
            name = self.types.find_name(type)
        elif enum := next((t for t in heap.type_of(handle).superclasses() if t.is_enum), None):
            name, ordinal = self.types.name_of(enum), heap.get(handle, "ordinal")
        return int(self.ask("hash", name, ordinal)) if name else 0


class _LiveEngine(ExecutionEngine):
    initializer_class = LiveInitializer
    initializer: LiveInitializer
    vm: LiveVirtualMachine

    def _world(self, entry_points: Sequence[EntryPoint]) -> World:
        """Guess no classes, since a guess could bring in code that no object here would run."""
        world = _ExploredWorld(self.vm.heap, self.vm.explorer)
        world.shared_arrays = self.vm.shared_arrays
        return world

    def _context(self, mode: MathMode, compilation: Compilation | None = None) -> HeapContext:
        context = super()._context(mode, compilation)
        if compilation:
            compilation.expects_library_locks = LIBRARY_LOCK not in self.vm.cold_paths
            context.substitutions = _CopySubstitutions(context.substitutions)
        plugins = context.substitutions.plugins
        if _SEGMENT_FAILURE in self.vm.cold_paths:
            plugins[f"{SEGMENTS}.reject"] = _trap_segment_failure
        if compilation and self.vm.purpose is not Purpose.SOLE:
            plugins["graalpy/lang/StringTable.intern"] = _refuse_to_intern
        if compilation and self.vm.purpose is Purpose.CHOSEN:
            for name in _INEXACT:
                context.substitutions.redirects.pop(f"java/lang/Math.{name}", None)
                plugins[f"java/lang/Math.{name}"] = partial(_refuse_inexact, name)
        return context


class _CopySubstitutions(ShortcutSubstitutions):
    """Adds the shortcuts to the usual substitutions. Only they can find native memory."""

    def __init__(self, usual: Substitutions) -> None:
        super().__init__(is_copy=True)
        vars(self).update(vars(usual), plugins=usual.plugins | self.plugins)
        self.plugins[f"{SEGMENTS}.thread"] = lambda b: constant(OBJECT, NULL)
        for kind in BOXES:
            name, letter = str(kind).title(), kind.letter
            for access in (f"get{name}(J){letter}", f"put{name}(J{letter})V"):
                self.plugins[f"jdk/internal/misc/Unsafe.{access}"] = _refuse_address


def _trap_segment_failure(*arguments: object) -> NoReturn:
    raise CompileError(_SEGMENT_FAILURE)


def _refuse_address(*arguments: object) -> NoReturn:
    raise CompileError("a device cannot use one of the JVM's addresses", hint="use a heap buffer")


def _refuse_to_intern(*arguments: object) -> NoReturn:
    raise CompileError("String.intern needs the JVM's own table", hint="intern outside the kernel")


def _refuse_inexact(name: str, *arguments: object) -> NoReturn:
    raise CompileError(
        f"on a copy, Math.{name} would not give the same last bits as on the JVM",
        hint="name a device with --device, or call StrictMath",
    )


class _ExploredWorld(World):
    """The code decides which objects a launch brings, and their classes decide what code there is.

    So the two grow in turn, and each method is parsed about once.
    """

    def __init__(self, heap: Heap, explorer: Explorer | None) -> None:
        super().__init__(heap)
        self._explorer = explorer

    def explore(self, graphs: list[Graph]) -> None:
        if self._explorer:
            self._explorer(graphs)


class _SitesWithoutOverflow(SiteTable):
    """Makes an overflow of the device's stack a trap, which no handler in the kernel can see."""

    def number(self, cause: Reason | Event, position: SourcePosition | None, *trap: str) -> int:
        if cause is Reason.STACK_OVERFLOW:
            return super().number(Event.TRAP, position, STACK_LIMIT)
        return super().number(cause, position, *trap)
