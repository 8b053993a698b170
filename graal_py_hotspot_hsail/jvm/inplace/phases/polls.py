"""Makes long work-items stop from time to time, when the JVM or their own garbage needs it."""

from __future__ import annotations

import math

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.graph.stamps import UNRESTRICTED
from graal_py.loops.counters import find_counters
from graal_py.loops.trips import trip_count
from graal_py.meta.kinds import INT, LONG, VOID
from graal_py.meta.types import Provenance
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.control import ReturnNode
from graal_py.nodes.integer import AndNode, IntegerAddNode
from graal_py.nodes.logic import IntegerLessThanNode, LogicNegationNode, LogicOrNode, equals
from graal_py.nodes.objects import Allocating
from graal_py.nodes.values import ConstantNode, ParameterNode, constant
from graal_py.program import Program
from graal_py_hotspot_hsail.jvm.inplace.nodes import Action, PollNode, RequestNode
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import add_detour
from graal_py_hotspot_hsail.jvm.inplace.sizes import Needs
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace

_SHORT_LOOP = 1 << 14  # Iterations, those of the loops inside it included.


def poll_for_safepoints(program: Program, workspace: Workspace) -> None:
    """Stop when HotSpot asks for a safepoint, in each loop that may be long and in each recursion.

    A recursion also stops when it is too deep for the native stack.
    """
    recursive = program.recursive_units()
    for unit in program.units():
        graph, cfg = unit.graph, unit.graph.cfg()
        for header in _long_loops(cfg, graph.fast_loops):
            _stop_if(graph, _start_of(header), _is_interrupted(workspace))
        if unit in recursive:
            too_deep = IntegerLessThanNode(workspace.read("DEPTH_LEFT"), constant(LONG, 1))
            _stop_if(
                graph, _start_of(graph.entry), LogicOrNode(too_deep, _is_interrupted(workspace))
            )


def count_depth(program: Program, workspace: Workspace) -> None:
    """Keep count of the recursive frames. A kernel that recurses runs one work-item at a time."""
    for unit in program.recursive_units():
        graph = unit.graph
        for node, change in (
            (_start_of(graph.entry), -1),
            *((n, 1) for n in graph.nodes(ReturnNode)),
        ):
            left = IntegerAddNode(workspace.read("DEPTH_LEFT"), constant(LONG, change))
            Builder.at(graph, node).add(workspace.write("DEPTH_LEFT", left))


def poll_for_garbage(program: Program, workspace: Workspace, needs: Needs) -> None:
    """Stop when the scratch area is crowded, wherever allocations could otherwise go on repeating.

    The JVM then takes over the objects that are alive, and the area is free again. Between two of
    these polls, a work-item allocates no more than `needs.bytes_between_polls`.
    """
    allocating = program.callers_of(lambda unit: unit.graph.has(Allocating))
    repeating = needs.polled_callees

    def allocates(node: Node) -> bool:
        is_call = isinstance(node, InvokeNode) and program.function(node.method) in allocating
        return is_call or isinstance(node, Allocating)

    for unit in (unit for unit in program.units() if unit in allocating):
        graph = unit.graph
        places = [
            _start_of(loop.header)
            for loop in graph.cfg().loops
            if any(allocates(node) for block in loop.blocks for node in block.nodes())
        ]
        places += [_start_of(graph.entry)] if unit in repeating else []
        for call in graph.nodes(InvokeNode):
            if program.function(call.method) in repeating and call.next:
                places.append(call.next)
        for place in places:
            crowded = IntegerLessThanNode(workspace.fixed("CROWDED"), workspace.read("TOP"))
            _stop_if(graph, place, crowded)


def _long_loops(cfg: ControlFlowGraph[Block], fast_loops: set[Block]) -> list[Block]:
    """Return the headers of the loops that need a poll."""
    work: dict[Loop[Block], float] = {}  # Of those that get none.
    headers = []
    for loop in sorted(cfg.loops, key=lambda loop: -loop.depth):
        inner = sum(amount for other, amount in work.items() if other.parent is loop)
        amount = _most_trips(cfg, loop) * max(inner, 1)
        if loop.header in fast_loops:  # These bound their own trips, and end within milliseconds.
            work[loop] = min(amount, _SHORT_LOOP)
        elif amount <= _SHORT_LOOP:
            work[loop] = amount
        elif not _is_ours(loop):
            headers.append(loop.header)
    return headers


def _most_trips(cfg: ControlFlowGraph[Block], loop: Loop[Block]) -> float:
    counts = filter(None, map(trip_count, find_counters(cfg, loop)))
    return min((bounds.high for count in counts if (bounds := count.bounds())), default=math.inf)


def _is_ours(loop: Loop[Block]) -> bool:
    """Tell whether a loop is that of a routine such as arraycopy, which HotSpot's does not poll."""
    position = loop.header.terminator.position
    return position is not None and position.method.holder.provenance is Provenance.RUNTIME


def _start_of(block: Block) -> Node:
    return next(
        n for n in block.nodes() if not isinstance(n, PhiNode | ConstantNode | ParameterNode)
    )


def _is_interrupted(workspace: Workspace) -> Node:
    armed = AndNode(PollNode(workspace.fixed("POLL")), constant(INT, 1))
    return LogicNegationNode(equals(armed, 0))


def _stop_if(graph: Graph, before: Node, condition: Node) -> None:
    add_detour(graph, before, condition, RequestNode(Action.CONTINUE, [], UNRESTRICTED[VOID]))
