"""What a kernel has in place of a JVM: its classes, its heap, an interpreter and a compiler."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from graal_py.lir.lir import LIR
from graal_py.meta.types import JavaType
from graal_py.phases.pipeline import Observer
from graal_py.phases.specialization import LaunchFacts
from graal_py.replacements import standard
from graal_py_hotspot_hsail.compiler.backend import HSAILHotSpotBackend
from graal_py_hotspot_hsail.compiler.classes import HotSpotMetaAccess
from graal_py_hotspot_hsail.compiler.intrinsics import register_runtime
from graal_py_hotspot_hsail.compiler.natives import Host
from graal_py_hotspot_hsail.compiler.signature import Signature
from graal_py_hotspot_hsail.compiler.sites import SiteTable
from graal_py_hotspot_hsail.compiler.user_substitutions import resolve_substitutions
from graal_py_hotspot_hsail.memory.config import OOP_ENCODINGS, HotSpotVMConfig
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap
from graal_py_hotspot_hsail.options import Options
from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.backend import EntryPoint
from graal_py_hsail.lir.target import HSAILTargetDescription
from graal_py_hsail.replacements import math


@dataclass(frozen=True)
class CompiledCode:
    hsail: str
    lir: list[LIR]
    kernels: dict[str, Signature]  # By their names in the module.
    world: frozenset[JavaType]  # The code is valid as long as the heap has no other classes.


class VirtualMachine:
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
        self.heap = HotSpotHeap(self.meta, self.config)
        self.sites = SiteTable()
        self._linker = Linker(self.meta)
        self._substitutes = resolve_substitutions(self.meta, options.substitutions)
        self._start()

    def _start(self) -> None:
        """Make the parts that a pickle leaves out."""
        self.lock = threading.RLock()  # For threads that compile, interpret or use the heap.
        # The host has no native sine, and what it computes once need not be fast.
        self.initializer = self.initializer_class(
            self._context("portable" if self.options.math == "fast" else self.options.math)
        )
        self.interpreter = self.initializer.interpreter
        self._host = Host(self.heap, self.initializer)

    def __getstate__(self) -> tuple[dict[str, object], Progress]:
        left_out = dict.fromkeys(("jdk", "lock", "initializer", "interpreter", "_host"))
        return vars(self) | left_out, self.initializer.progress()

    def __setstate__(self, state: tuple[dict[str, object], Progress]) -> None:
        vars(self).update(state[0])
        self.jdk = self.meta.jdk
        self._start()
        self.initializer.resume(state[1])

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
    ) -> CompiledCode:
        """`based` gives the form that runs wherever the heap lies."""
        backend = self._backend(entry_points, based, observer, facts)
        module = backend.compile(str(self.main_class), entry_points)
        self._host.publish_tables(self.sites)
        return CompiledCode(
            HSAILAssembler(module).text(),
            backend.lir,
            {backend.names[unit]: signature for unit, signature in backend.signatures.items()},
            frozenset(backend.program.world.types),
        )

    @in_default_float_mode
    def graphs(self, entry_points: Sequence[EntryPoint]) -> list[Graph]:
        """After the high tier; those of the entry points come first."""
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
        context = self._context(
            options.math, Compilation(self.initializer, world, options.inline_everything)
        )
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
