"""Bounds the depth of recursion, so that too deep a one is a StackOverflowError."""

from __future__ import annotations

from graal_py.graph.cfg import ControlFlowGraph
from graal_py.meta.exceptions import Reason
from graal_py.meta.kinds import INT
from graal_py.meta.types import SourcePosition
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GuardNode
from graal_py.nodes.logic import IntegerLessThanNode
from graal_py.nodes.values import ConstantNode, ParameterNode, constant
from graal_py.program import Program, Unit
from graal_py_hotspot_hsail.compiler.nodes import CallDepthNode

MAX_RECURSION_DEPTH = 2048
_LATE_CALLS = 3  # Stubs and type checks are not in the call graph yet when its depth is measured.


def check_stack_depth(program: Program) -> None:
    """Make one function of each cycle of calls start with a guard on the depth."""
    for unit in program.recursive_units():
        graph = unit.graph
        first = next(
            n for n in graph.entry.nodes() if not isinstance(n, ConstantNode | ParameterNode)
        )
        b = Builder(graph, graph.entry, first, SourcePosition(unit.method, 0))
        has_room = IntegerLessThanNode(CallDepthNode(), constant(INT, MAX_RECURSION_DEPTH))
        b.add(GuardNode(has_room, Reason.STACK_OVERFLOW, []))


def max_call_depth(calls: ControlFlowGraph[Unit]) -> int:
    """Return how many calls can be in progress at once, given those guards."""
    checked = {loop.header for loop in calls.loops}
    depths: dict[Unit, int] = {}  # Of the longest chain that passes no guard.
    for unit in reversed(calls.loop_order):
        below = [0 if callee in checked else depths[callee] for callee in unit.successors]
        depths[unit] = 1 + max(below, default=0)
    return max(depths.values()) + _LATE_CALLS + MAX_RECURSION_DEPTH * bool(checked)
