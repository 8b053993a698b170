"""In place of a JVM, a kernel has classes, a heap, an interpreter and a compiler of its own."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.target import ClassPath, StrPath, Target, find_target
from graal_py.float_mode import in_default_float_mode
from graal_py.garbage import fewer_collections
from graal_py.graph.graph import Graph
from graal_py.graph.stamps import descriptor_stamp
from graal_py.interpreter.initializer import ClassInitializer, Progress
from graal_py.java.context import Compilation, Context
from graal_py.java.linker import Linker
from graal_py.java.world import World
from graal_py.meta.types import JavaType
from graal_py.phases.pipeline import Observer
from graal_py.phases.specialization import LaunchFacts
from graal_py.replacements import standard
from graal_py_hotspot_hsail.compiler.artifact import CompiledCode
from graal_py_hotspot_hsail.compiler.backend import HSAILHotSpotBackend
from graal_py_hotspot_hsail.compiler.classes import HotSpotMetaAccess
from graal_py_hotspot_hsail.compiler.intrinsics import register_runtime
from graal_py_hotspot_hsail.compiler.natives import HostNatives
from graal_py_hotspot_hsail.compiler.sites import SiteTable
from graal_py_hotspot_hsail.compiler.user_substitutions import resolve_substitutions
from graal_py_hotspot_hsail.memory.config import OOP_ENCODINGS, HotSpotVMConfig
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap
from graal_py_hotspot_hsail.options import Options
from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.backend import EntryPoint
from graal_py_hsail.lir.target import HSAILTargetDescription
from graal_py_hsail.replacements import math


class VMState(NamedTuple):
    """All that compiling and launching change in a virtual machine."""

    heap: HotSpotHeap
    sites: SiteTable
    linker: Linker
    progress: Progress | None = None


class VirtualMachine:
    """Compiles methods against a heap of its own, which class initialisers fill as they run."""

    initializer_class = ClassInitializer

    def __init__(
        self, target: StrPath | Target, classpath: ClassPath, jdk: StrPath | None, options: Options
    ) -> None:
        self.options = options
        self.jdk = find_jdk(jdk)
        found = find_target(target, classpath, self.jdk)
        self.meta = HotSpotMetaAccess(self.jdk, found)
        self.main_class = self.meta.lookup(found.class_name)
        self.config = HotSpotVMConfig(OOP_ENCODINGS[options.compressed_oops], self.jdk.version)
        self.lock = threading.RLock()  # For threads that compile, interpret or use the heap.
        self._substitutes = resolve_substitutions(self.meta, options.substitutions)
        self.resume(VMState(HotSpotHeap(self.meta, self.config), SiteTable(), Linker(self.meta)))

    @property
    def state(self) -> VMState:
        return VMState(self.heap, self.sites, self._linker, self.initializer.progress())

    @property
    def is_pristine(self) -> bool:
        """Whether nothing has happened yet, so that code would depend on its classes alone."""
        return not self.heap.starts and not self.meta.hidden and not self.initializer.initialized

    def resume(self, state: VMState) -> None:
        """Go on from where a virtual machine with the same classes got to."""
        self.heap, self.sites, self._linker, progress = state
        # The host has no native sine, and what it computes once need not be fast.
        self.initializer = self.initializer_class(
            self._context("portable" if self.options.math == "fast" else self.options.math)
        )
        if progress:
            self.initializer.resume(progress)
        self.interpreter = self.initializer.interpreter
        self.natives = HostNatives(self.heap, self.initializer)

    def __getstate__(self) -> tuple[dict[str, object], VMState]:
        kept = "options", "meta", "main_class", "config", "_substitutes"
        return {name: getattr(self, name) for name in kept}, self.state

    def __setstate__(self, saved: tuple[dict[str, object], VMState]) -> None:
        vars(self).update(saved[0])
        self.jdk, self.lock = self.meta.jdk, threading.RLock()
        self.resume(saved[1])

    def _context(self, mode: math.MathMode, compilation: Compilation | None = None) -> Context:
        substitutions = standard.standard_substitutions(self.heap)
        math.HSAILMathSubstitutions(mode).register(substitutions)
        register_runtime(substitutions, self.config, self._linker)
        substitutions.by_user = self._substitutes
        return Context(self.meta, self.heap, substitutions, self._linker, compilation)

    @fewer_collections()
    @in_default_float_mode
    def compile(
        self,
        entry_points: Sequence[EntryPoint],
        based: bool = False,
        observer: Observer | None = None,
        facts: LaunchFacts | None = None,
        world: Iterable[str] = (),
    ) -> CompiledCode:
        """Compile methods into one module.

        `based` asks for the form that runs wherever the heap lies. `world` has the descriptors of
        classes that the code must allow for, beyond those that it finds.
        """
        backend = self._backend(entry_points, based, observer, facts)
        for descriptor in world:
            backend.world.add(self.meta.type_of(descriptor))
        module = backend.compile(str(self.main_class), entry_points)
        self.natives.publish_tables(self.sites)
        return CompiledCode(
            HSAILAssembler(module).text(),
            {backend.names[unit]: signature for unit, signature in backend.signatures.items()},
            tuple(type.descriptor for type in backend.program.world.types),
            self.heap.pinned,
            backend.lir,
        )

    @in_default_float_mode
    def graphs(self, entry_points: Sequence[EntryPoint]) -> list[Graph]:
        """Return the program's graphs after the high tier, those of the entry points first."""
        program = self._backend(entry_points, False, None).close(entry_points)
        return [unit.graph for unit in program.units()]

    def _backend(
        self,
        entry_points: Sequence[EntryPoint],
        based: bool,
        observer: Observer | None,
        facts: LaunchFacts | None = None,
    ) -> HSAILHotSpotBackend:
        options, world = self.options, World(self.heap)
        self._expect_arguments(
            world, [d for entry in entry_points for d in entry.method.parameters]
        )
        compilation = Compilation(self.initializer, world, options.inline_everything)
        compilation.may_evaluate = facts is None  # A variant should add nothing to the heap.
        context = self._context(options.math, compilation)
        config = replace(self.config, oops=self.config.oops.based) if based else self.config
        target = HSAILTargetDescription(options.max_registers)
        return HSAILHotSpotBackend(
            context, self.heap, config, self.sites, target, options.disable, observer, facts
        )

    def _expect_arguments(self, world: World, descriptors: list[str]) -> None:
        """Guess which classes the arguments will have. A launch that brings others recompiles."""
        seen: set[JavaType] = set()
        for descriptor in descriptors:
            type = descriptor_stamp(self.meta, descriptor).type
            if type is None or type in seen:
                continue
            seen.add(type)
            if type.is_system and type.is_concrete:
                world.add(type)
                descriptors += [type.component.descriptor] if type.component else []
            elif not type.is_system:
                if type.is_concrete:
                    world.add(type)
                descriptors += [field.descriptor for field in type.instance_fields]
                if not type.is_leaf:
                    descriptors += [
                        t.descriptor for t in self.meta.neighbours(type) if t.is_subtype_of(type)
                    ]
