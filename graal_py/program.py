"""Builds a whole program: the graphs of some entry points, and of every method that they call."""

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
from graal_py.phases.pipeline import Pipeline, ProgramTier, Tier

MAX_FUNCTIONS = 6_000
MAX_NODES = 300_000


@dataclass(eq=False, repr=False)
class Unit:
    """A unit is a kernel or function, as a node of the call graph."""

    method: JavaMethod
    is_kernel: bool
    called_from: tuple[StackFrame, ...]  # One way to get here, for messages.
    graph: Graph = field(default_factory=Graph)
    size: int = 0  # In nodes, as parsed.
    assumptions: Assumptions | None = None  # None until it is parsed.
    successors: list[Unit] = field(default_factory=list)
    tiers_passed: int = 0  # Its graph's place in the pipeline.


def parse_bytecode(context: Context, unit: Unit) -> None:
    """Give a unit a new graph, which is the step before any of the pipeline's."""
    try:
        unit.graph, unit.assumptions = parse_method(context, unit.method, unit.is_kernel)
    except CompileError as error:
        frames = error.stack_trace + unit.called_from
        raise CompileError(error.reason, frames, error.hint) from error
    unit.tiers_passed = 0


class Program:
    """Finds the units that the entry points reach, and takes them through the pipeline.

    The tiers before the first ProgramTier run while the world is open, on each graph as it is
    parsed. The others run once it is closed.
    """

    def __init__(self, context: Context, pipeline: Pipeline) -> None:
        assert context.compilation is not None
        self.context = context
        self.world = context.compilation.world
        self.pipeline = pipeline
        self.entry_points: list[Unit] = []
        self.max_nodes = MAX_NODES
        self._initializer = context.compilation.initializer
        self._functions: dict[JavaMethod, Unit] = {}
        self._units: dict[Graph, Unit] = {}
        self._size = 0
        self._closing = next(
            place for place, tier in enumerate(pipeline.tiers) if isinstance(tier, ProgramTier)
        )

    def add_entry_point(self, method: JavaMethod, as_kernel: bool) -> None:
        self._initializer.use_class(method.holder)
        self.world.calls.note_any_call(method)
        self.entry_points.append(Unit(method, True, ()) if as_kernel else self.function(method))

    def function(self, method: JavaMethod, called_from: tuple[StackFrame, ...] = ()) -> Unit:
        if method not in self._functions:
            if len(self._functions) >= MAX_FUNCTIONS:
                reason = f"the program reaches more than {MAX_FUNCTIONS} methods"
                raise CompileError(reason, called_from, "use fewer of the libraries' classes")
            self._functions[method] = Unit(method, False, called_from)
        return self._functions[method]

    def add_graph(self, method: JavaMethod, graph: Graph, beside: Unit) -> None:
        """Make a function of a graph that a phase has built, and that is as far on as another."""
        unit = self._units[graph] = self.function(method, beside.called_from)
        unit.graph, unit.assumptions, unit.tiers_passed = graph, Assumptions(), beside.tiers_passed
        self.find_callees(unit)

    def unit_of(self, graph: Graph) -> Unit:
        return self._units[graph]

    def units(self) -> list[Unit]:
        """Return the units that the entry points reach, breadth first."""
        found = list(self.entry_points)
        seen = set(found)
        for unit in found:
            found += [callee for callee in unit.successors if callee not in seen]
            seen.update(unit.successors)
        return found

    def compile(self, whole: bool = True) -> None:
        """Run the whole pipeline, or only as far as the tier that closes the world."""
        self.close()
        tiers = self.pipeline.tiers if whole else self.pipeline.tiers[: self._closing + 1]
        for place, tier in enumerate(tiers):
            if isinstance(tier, ProgramTier):
                self._catch_up(place)
                self.pipeline.run_on_program(tier, [unit.graph for unit in self.units()])
        self._catch_up(len(tiers))

    def close(self) -> None:
        """Parse until no method is missing and each graph's assumptions hold."""
        while True:
            units = self.units()
            stale = [unit for unit in units if unit.assumptions is None] or [
                unit for unit in units if unit.assumptions and not unit.assumptions.hold(self.world)
            ]
            if not stale:
                known = len(self.world.types)
                self.world.explore([unit.graph for unit in units])
                if len(self.world.types) == known:
                    return
            for unit in stale:  # All first, so that too large a program is refused early.
                self._parse(unit)
            for unit in stale:
                self._advance(unit, self._closing)
                for invoke in unit.graph.nodes(InvokeNode):
                    self.world.calls.note_call(invoke.method, invoke.arguments)

    def _catch_up(self, place: int) -> None:
        """Bring every unit to a place in the pipeline, with those that lowering adds on the way."""
        while behind := [unit for unit in self.units() if unit.tiers_passed < place]:
            for unit in behind:
                if unit.assumptions is None:
                    self._parse(unit)
                    # Any other method may have been compiled for just the calls known before.
                    callees = (invoke.method for invoke in unit.graph.nodes(InvokeNode))
                    assert all(m.holder.provenance is Provenance.RUNTIME for m in callees), (
                        unit.method
                    )
                self._advance(unit, place)

    def _parse(self, unit: Unit) -> None:
        with self.pipeline.timing(parse_bytecode):
            parse_bytecode(self.context, unit)
        self.pipeline.observe(parse_bytecode, unit.graph)
        self._units[unit.graph] = unit
        self._size -= unit.size
        unit.size = sum(1 for _ in unit.graph.nodes(Node))
        self._size += unit.size
        if self._size > self.max_nodes:
            reason = f"the program's graphs have more than {self.max_nodes} nodes"
            raise CompileError(reason, unit.called_from, "split it into several kernels")

    def _advance(self, unit: Unit, place: int) -> None:
        tiers = [t for t in self.pipeline.tiers[unit.tiers_passed : place] if isinstance(t, Tier)]
        for tier in tiers:
            self.pipeline.run(tier, unit.graph)
        unit.tiers_passed = place
        if tiers:
            self.find_callees(unit)

    def find_callees(self, unit: Unit) -> None:
        """Bring a unit's successors up to date with its graph."""
        callees: dict[JavaMethod, Unit] = {}
        for invoke in unit.graph.nodes(InvokeNode):
            if invoke.method not in callees:
                frames = invoke.position.frames() if invoke.position else ()
                callees[invoke.method] = self.function(invoke.method, (*frames, *unit.called_from))
        unit.successors = list(callees.values())

    def callers_of(self, marked: Callable[[Unit], bool]) -> set[Unit]:
        """Return the marked units, and all that may come to call one."""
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
        """Return enough of the units on cycles of calls that every cycle has one."""
        return {
            loop.header for entry in self.entry_points for loop in ControlFlowGraph(entry).loops
        }


def refuse_certain_traps(program: Program) -> None:
    """Raise an error where the user's code calls a library method that can only trap."""
    traps: dict[Unit, TrapNode] = {}
    for unit in reversed(units := program.units()):
        if trap := _certain_trap(program, unit, traps):
            traps[unit] = trap
    for unit in units:
        for invoke in unit.graph.nodes(InvokeNode):
            position, trap = invoke.position, traps.get(program.function(invoke.method))
            if trap and position and position.method.holder.provenance is Provenance.USER:
                error = always_traps(invoke.method, trap)
                frames = (*position.frames(), *unit.called_from)
                raise CompileError(error.reason, frames, error.hint)


def _certain_trap(program: Program, unit: Unit, known: dict[Unit, TrapNode]) -> TrapNode | None:
    """Return one of a unit's traps, if the unit has no way to return."""
    found = None
    blocks, seen = [unit.graph.entry], {unit.graph.entry}
    for block in blocks:
        for node in block.nodes():
            trap = (
                known.get(program.function(node.method)) if isinstance(node, InvokeNode) else node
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
