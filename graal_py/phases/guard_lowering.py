"""Turns guards into branches. It comes late, so that other phases see long blocks."""

from __future__ import annotations

from graal_py.graph.graph import Block, Graph
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GuardNode, IfNode


def lower_guards(graph: Graph) -> None:
    for guard in reversed(list(graph.nodes(GuardNode))):  # Backwards, no node moves twice.
        branch_on(graph, guard)


def branch_on(graph: Graph, guard: GuardNode) -> Block:
    """Replace a guard by a branch, and return the block that raises."""
    head, passed, failed = guard.home, Block(), Block(is_cold=True)
    passed.take_tail(guard)
    passed.remove(guard)
    Builder(graph, failed, position=guard.position).end(guard.failure())
    head.insert(IfNode(guard.condition, passed, failed)).position = guard.position
    return failed
