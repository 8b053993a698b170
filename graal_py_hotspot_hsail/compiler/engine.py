"""The execution engine is the part of a virtual machine that interprets and compiles."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from graal_py.float_mode import in_default_float_mode
from graal_py.garbage import fewer_collections
from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.graph.stamps import descriptor_stamp
from graal_py.interpreter.initializer import ClassInitializer, Progress
from graal_py.java.context import Compilation, HeapContext
from graal_py.java.linker import Linker
from graal_py.java.world import World
from graal_py.launch_facts import LaunchFacts
from graal_py.meta.types import EntryPoint, JavaType
from graal_py.nodes.builder import Builder
from graal_py.nodes.intrinsics import ImportedMathNode
from graal_py.phases.pipeline import Observer
from graal_py.replacements import standard
from graal_py_hotspot_hsail.compiler.artifact import CompiledCode
from graal_py_hotspot_hsail.compiler.backend import HSAILHotSpotBackend
from graal_py_hotspot_hsail.compiler.intrinsics import register_runtime
from graal_py_hotspot_hsail.compiler.natives import HostNatives, register_host_calls
from graal_py_hotspot_hsail.compiler.strict_math import native_routines
from graal_py_hotspot_hsail.compiler.work_api import register_work_api
from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.lir.target import HSAILTargetDescription
from graal_py_hsail.replacements import MathMode, math

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.compiler.vm import VirtualMachine


class EngineState(NamedTuple):
    """An engine remembers the hidden classes that it wrote, and the initialisers that it ran."""

    linker: Linker
    progress: Progress


class ExecutionEngine:
    """Compiles methods against a machine's heap, which class initialisers fill as they run."""

    initializer_class = ClassInitializer

    def __init__(self, vm: VirtualMachine, state: EngineState | None = None) -> None:
        self.vm = vm
        self.linker = state.linker if state else Linker(vm.meta)
        # The host has no native sine, and what it computes once need not be fast.
        self.initializer = self.initializer_class(
            self._context("portable" if vm.options.math == "fast" else vm.options.math)
        )
        if state:
            self.initializer.resume(state.progress)
        self.interpreter = self.initializer.interpreter
        self.natives = HostNatives(vm.heap, self.initializer)

    @property
    def state(self) -> EngineState:
        return EngineState(self.linker, self.initializer.progress())

    def _context(self, mode: MathMode, compilation: Compilation | None = None) -> HeapContext:
        substitutions = standard.standard_substitutions(self.vm.heap)
        math.HSAILMathSubstitutions(mode).register(substitutions)
        register_runtime(substitutions, self.vm.config, self.linker)
        if compilation:
            register_work_api(substitutions, self.vm.meta, compilation.world)
            for name, symbol in native_routines(self.vm.jdk).items():
                substitutions.plugins[f"java/lang/StrictMath.{name}"] = partial(_call_host, symbol)
        else:
            register_host_calls(substitutions, self.vm.meta)
        substitutions.by_user = self.vm.substitutes
        return HeapContext(self.vm.meta, self.vm.heap, substitutions, self.linker, compilation)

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
            backend.world.add(self.vm.meta.type_of(descriptor))
        module = backend.compile(str(self.vm.main_class), entry_points)
        self.natives.publish_tables(self.vm.sites)
        return CompiledCode(
            HSAILAssembler(module).text(),
            {backend.names[unit]: signature for unit, signature in backend.signatures.items()},
            tuple(type.descriptor for type in backend.program.world.types),
            self.vm.heap.pinned,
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
        options, world = self.vm.options, self._world(entry_points)
        compilation = Compilation(self.initializer, world, options.inline_everything)
        compilation.unrolls_recursion = "unrolling" not in options.disable
        compilation.may_evaluate = facts is None  # A variant should add nothing to the heap.
        context = self._context(options.math, compilation)
        config = (
            replace(self.vm.config, oops=self.vm.config.oops.based) if based else self.vm.config
        )
        target = HSAILTargetDescription(options.max_registers)
        return HSAILHotSpotBackend(
            context, self.vm.heap, config, self.vm.sites, target, options.disable, observer, facts
        )

    def _world(self, entry_points: Sequence[EntryPoint]) -> World:
        """Return the classes that a compilation starts from."""
        world = World(self.vm.heap)
        self._expect_arguments(world, [d for e in entry_points for d in e.method.parameters])
        return world

    def _expect_arguments(self, world: World, descriptors: list[str]) -> None:
        """Guess which classes the arguments will have. A launch that brings others recompiles."""
        seen: set[JavaType] = set()
        for descriptor in descriptors:
            type = descriptor_stamp(self.vm.meta, descriptor).type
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
                        t.descriptor for t in self.vm.meta.neighbours(type) if t.is_subtype_of(type)
                    ]


def _call_host(symbol: str, b: Builder, *arguments: Node) -> Node:
    return ImportedMathNode(symbol, list(arguments))
