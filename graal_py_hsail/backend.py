"""The back end compiles methods to an HSAIL module. Alone, it takes code that cannot fail."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from graal_py.graph.graph import Graph
from graal_py.java.context import Context
from graal_py.java.objects import load_field
from graal_py.launch_facts import LaunchFacts
from graal_py.lir.allocator import allocate_registers
from graal_py.lir.lir import LIR
from graal_py.meta.types import EntryPoint, JavaMethod
from graal_py.nodes.intrinsics import ImportedMathNode
from graal_py.phases.pipeline import Observer, Phase, Pipeline, ProgramTier, Tier
from graal_py.program import Program, Unit
from graal_py_hsail.asm.instructions import Segment, Type
from graal_py_hsail.asm.module import Function, Module, Namespace, Variable
from graal_py_hsail.lir.emitter import emit_function
from graal_py_hsail.lir.generator import HSAILLIRGenerator
from graal_py_hsail.lir.target import HSAILTargetDescription


class HSAILBackend:
    """Serves one compilation: it runs the tiers that it is given, and then emits the graphs.

    Its attributes are what phases may ask for, by the names of their parameters.
    """

    def __init__(
        self,
        context: Context,
        target: HSAILTargetDescription,
        tiers: Sequence[Tier | ProgramTier],
        skipped: Iterable[Phase] = (),
        observer: Observer | None = None,
        facts: LaunchFacts | None = None,
    ) -> None:
        self.context = context
        self.meta = context.meta
        self.heap = context.heap
        self.load_field = partial(load_field, context)
        self.target = target
        self.facts = facts
        self.limits = facts and facts.tiles
        self.program = Program(context, Pipeline(tiers, self, skipped, observer))
        self.world = self.program.world
        self.names: dict[Unit, str] = {}
        self.lir: list[LIR] = []

    def close(self, entry_points: Iterable[EntryPoint]) -> Program:
        """Return the program as it is when its world is closed, before any lowering."""
        return self._run(entry_points, whole=False)

    def compile(self, name: str, entry_points: Iterable[EntryPoint]) -> Module:
        units, namespace = self._run(entry_points, whole=True).units(), Namespace()
        calls = (call for unit in units for call in unit.graph.nodes(ImportedMathNode))
        imports = {call.symbol: _declaration(call) for call in calls}
        for symbol in imports:
            namespace.claim(symbol)
        self.names = {unit: namespace.claim(self.name_of(unit)) for unit in units}
        module = Module(namespace.claim(name), imports=imports)
        for unit in reversed(units):  # Callees mostly come first, and then need no declaration.
            self.lir.append(lir := self.generator(unit.graph).generate())
            function = emit_function(self.names[unit], lir, allocate_registers(lir, self.target))
            function.max_grid_size = unit.graph.grid_size
            function.required_workgroup_size = unit.graph.group_size
            function.comments.append(str(unit.method))
            module.functions[function.name] = function
        return module

    def _run(self, entry_points: Iterable[EntryPoint], whole: bool) -> Program:
        for entry in entry_points:
            self.program.add_entry_point(entry.method, entry.is_kernel)
        self.program.compile(whole)
        return self.program

    def name_of(self, unit: Unit) -> str:
        return unit.graph.name

    def function_name(self, method: JavaMethod) -> str:
        return self.names[self.program.function(method)]

    def generator(self, graph: Graph) -> HSAILLIRGenerator:
        return HSAILLIRGenerator(graph, self.function_name)


def _declaration(call: ImportedMathNode) -> Function:
    names = ["%result", *(f"%x{index}" for index in range(len(call.arguments)))]
    result, *parameters = (Variable(name, Segment.ARG, Type.F64) for name in names)
    return Function(call.symbol, False, parameters, result)
