"""A whole program: the graphs of some entry points, and of every method that they really call."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from graal_py.errors import CompileError, StackFrame
from graal_py.graph.cfg import ControlFlowGraph
from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.java.context import Context
from graal_py.java.invokes import always_traps
from graal_py.java.parser import parse_method
from graal_py.java.world import Assumptions
from graal_py.meta.types import JavaMethod, Provenance
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.control import ReturnNode, TrapNode
from graal_py.phases.pipeline import Pipeline

MAX_FUNCTIONS = 6_000
MAX_NODES = 300_000


@dataclass(eq=False, repr=False)
class Unit:
    """A kernel or function, as a node of the call graph."""

    method: JavaMethod
    is_kernel: bool
    called_from: tuple[StackFrame, ...]  # One way to get here, for messages.
    graph: Graph = field(default_factory=Graph)
    size: int = 0  # In nodes, as parsed.
    assumptions: Assumptions | None = None  # None until it is parsed.
    successors: list[Unit] = field(default_factory=list)


def parse_bytecode(graph: Graph) -> None:
    """Stands for the parser, so that an observer sees the graph before any phase."""


class Program:
    def __init__(self, context: Context, pipeline: Pipeline) -> None:
        assert context.compilation is not None
        self.context = context
        self.world = context.compilation.world
        self.pipeline = pipeline
        self.entry_points: list[Unit] = []
        self._initializer = context.compilation.initializer
        self._functions: dict[JavaMethod, Unit] = {}
        self._units: dict[Graph, Unit] = {}
        self._size = 0

    def add_entry_point(self, method: JavaMethod, as_kernel: bool) -> None:
        self._initializer.use_class(method.holder)
        self.entry_points.append(Unit(method, True, ()) if as_kernel else self.function(method))

    def function(self, method: JavaMethod, called_from: tuple[StackFrame, ...] = ()) -> Unit:
        if method not in self._functions:
            if len(self._functions) >= MAX_FUNCTIONS:
                reason = f"the program reaches more than {MAX_FUNCTIONS} methods"
                raise CompileError(reason, called_from, "use fewer of the libraries' classes")
            self._functions[method] = Unit(method, False, called_from)
        return self._functions[method]

    def unit_of(self, graph: Graph) -> Unit:
        return self._units[graph]

    def units(self) -> list[Unit]:
        """Those that the entry points reach, breadth first."""
        found = list(self.entry_points)
        seen = set(found)
        for unit in found:
            found += [callee for callee in unit.successors if callee not in seen]
            seen.update(unit.successors)
        return found

    def close(self) -> None:
        """Parse until no method is missing and no new class upsets a bound virtual call."""
        while True:
            units = self.units()
            stale = [unit for unit in units if unit.assumptions is None] or [
                unit for unit in units if unit.assumptions and not unit.assumptions.hold(self.world)
            ]
            if not stale:
                return
            self.parse(*stale)

    def parse(self, *units: Unit) -> None:
        """And run the high tier, once it is clear that they do not make the program too large."""
        for unit in units:
            self._parse(unit)
        for unit in units:
            self._optimize(unit)

    def _parse(self, unit: Unit) -> None:
        try:
            unit.graph, unit.assumptions = parse_method(self.context, unit.method, unit.is_kernel)
        except CompileError as error:
            frames = error.stack_trace + unit.called_from
            raise CompileError(error.reason, frames, error.hint) from error
        self._units[unit.graph] = unit
        self._size -= unit.size
        unit.size = sum(1 for _ in unit.graph.nodes(Node))
        self._size += unit.size
        if self._size > MAX_NODES:
            reason = f"the program's graphs have more than {MAX_NODES} nodes"
            raise CompileError(reason, unit.called_from, "split it into several kernels")

    def _optimize(self, unit: Unit) -> None:
        pipeline = self.pipeline
        pipeline.run([parse_bytecode], unit.graph)
        if unit.is_kernel:
            pipeline.run((*pipeline.specializing, *pipeline.high, *pipeline.reshaping), unit.graph)
        else:
            pipeline.run(pipeline.high, unit.graph)
        self.find_callees(unit)

    def find_callees(self, unit: Unit) -> None:
        callees: dict[JavaMethod, Unit] = {}
        for invoke in unit.graph.nodes(InvokeNode):
            if invoke.method not in callees:
                frames = invoke.position.frames() if invoke.position else ()
                callees[invoke.method] = self.function(invoke.method, (*frames, *unit.called_from))
        unit.successors = list(callees.values())

    def callers_of(self, marked: Callable[[Unit], bool]) -> set[Unit]:
        """The marked units, and all that may come to call one."""
        callers: dict[Unit, list[Unit]] = {unit: [] for unit in self.units()}
        for unit in callers:
            for callee in unit.successors:
                callers[callee].append(unit)
        pending = list(filter(marked, callers))
        found = set(pending)
        while pending:
            new = [caller for caller in callers[pending.pop()] if caller not in found]
            found.update(new)
            pending += new
        return found

    def recursive_units(self) -> set[Unit]:
        """Enough of the units on cycles that every cycle has one."""
        return {
            loop.header for entry in self.entry_points for loop in ControlFlowGraph(entry).loops
        }

    def refuse_certain_traps(self) -> None:
        """A library method that can only trap is an error where the user's code calls it."""
        traps: dict[Unit, TrapNode] = {}
        for unit in reversed(units := self.units()):
            if trap := self._certain_trap(unit, traps):
                traps[unit] = trap
        for unit in units:
            for invoke in unit.graph.nodes(InvokeNode):
                position, trap = invoke.position, traps.get(self.function(invoke.method))
                if trap and position and position.method.holder.provenance is Provenance.USER:
                    error = always_traps(invoke.method, trap)
                    frames = (*position.frames(), *unit.called_from)
                    raise CompileError(error.reason, frames, error.hint)

    def _certain_trap(self, unit: Unit, known: dict[Unit, TrapNode]) -> TrapNode | None:
        """A trap of a unit that has no way to return."""
        found = None
        blocks, seen = [unit.graph.entry], {unit.graph.entry}
        for block in blocks:
            for node in block.nodes():
                trap = (
                    known.get(self.function(node.method)) if isinstance(node, InvokeNode) else node
                )
                if isinstance(trap, TrapNode) and trap.hint:
                    found = found or trap
                    break
                if isinstance(node, ReturnNode):
                    return None
            else:
                blocks += [successor for successor in block.successors if successor not in seen]
                seen.update(block.successors)
        return found
