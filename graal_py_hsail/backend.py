"""HSAILBackend: compiles methods to an HSAIL module. Alone, it takes code that cannot fail."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from graal_py.graph.graph import Graph
from graal_py.java.context import Context
from graal_py.lir.allocator import allocate_registers
from graal_py.lir.lir import LIR
from graal_py.meta.types import JavaMethod
from graal_py.phases.canonicalizer import canonicalize
from graal_py.phases.escape import replace_scalars
from graal_py.phases.local_atomics import relax_local_atomics
from graal_py.phases.pipeline import OPTIONAL_PHASES, Observer, Pipeline, TargetPhases
from graal_py.phases.specialization import LaunchFacts
from graal_py.program import Program, Unit
from graal_py_hsail.asm.module import Module, Namespace
from graal_py_hsail.lir.emitter import emit_function
from graal_py_hsail.lir.generator import HSAILLIRGenerator
from graal_py_hsail.lir.target import HSAILTargetDescription
from graal_py_hsail.lir.vector_merger import merge_vectors
from graal_py_hsail.replacements.math import expand_fast_math

PHASES_BY_NAME = {name: phase for phase, name in OPTIONAL_PHASES.items()}
PHASES_BY_NAME["vector-merging"] = merge_vectors


@dataclass(frozen=True)
class EntryPoint:
    method: JavaMethod
    is_kernel: bool


class HSAILBackend:
    """Serves one compilation."""

    def __init__(
        self,
        context: Context,
        target: HSAILTargetDescription,
        disabled: Iterable[str] = (),
        observer: Observer | None = None,
        facts: LaunchFacts | None = None,
    ) -> None:
        self.facts = facts
        self.context = context
        self.target = target
        skipped = [PHASES_BY_NAME[name] for name in disabled]
        self.program = Program(context, Pipeline(self.target_phases(), skipped, observer, facts))
        self.names: dict[Unit, str] = {}
        self.lir: list[LIR] = []

    def target_phases(self) -> TargetPhases:
        atomics = (partial(relax_local_atomics, self.context.heap), replace_scalars)
        link = (*atomics, partial(expand_fast_math, self.context), canonicalize)
        return TargetPhases(link=link, optimize=(merge_vectors,))

    def close(self, entry_points: Iterable[EntryPoint]) -> Program:
        for entry in entry_points:
            self.program.add_entry_point(entry.method, entry.is_kernel)
        self.program.close()
        self.program.refuse_certain_traps()
        return self.program

    def compile(self, name: str, entry_points: Iterable[EntryPoint]) -> Module:
        program, namespace = self.close(entry_points), Namespace()
        self.lower()
        units = program.units()
        self.names = {unit: namespace.claim(self.name_of(unit)) for unit in units}
        module = Module(Namespace().claim(name))
        for unit in reversed(units):  # Callees mostly come first, and then need no declaration.
            self.lir.append(lir := self.generator(unit.graph).generate())
            function = emit_function(self.names[unit], lir, allocate_registers(lir, self.target))
            function.max_grid_size = unit.graph.grid_size
            function.comments.append(str(unit.method))
            module.functions[function.name] = function
        return module

    def lower(self) -> None:
        """Lowering may call for more of our own routines, which then take the same way."""
        program, pipeline = self.program, self.program.pipeline
        lowered: set[Unit] = set()
        while pending := [unit for unit in program.units() if unit not in lowered]:
            for unit in pending:
                if unit.assumptions is None:
                    program.parse(unit)
                pipeline.run(pipeline.mid + pipeline.low, unit.graph)
                program.find_callees(unit)
            lowered.update(pending)

    def name_of(self, unit: Unit) -> str:
        return unit.graph.name

    def function_name(self, method: JavaMethod) -> str:
        return self.names[self.program.function(method)]

    def generator(self, graph: Graph) -> HSAILLIRGenerator:
        return HSAILLIRGenerator(graph, self.function_name)
