"""The edits of a graph from which stops and hand-backs are built."""

from __future__ import annotations

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node, PhiNode
from graal_py.meta.kinds import VOID
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.logic import IntegerLessThanNode
from graal_py.nodes.values import constant
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode


def cut_before(node: Node, end: ControlNode) -> None:
    """End a block before a node. The rest becomes a block that nothing leads to."""
    head = node.home
    Block().take_tail(node)
    head.insert(end).position = node.position


def add_detour(graph: Graph, before: Node, condition: Node, detour: Node) -> Block:
    """Run a loose node before another if a condition holds, as it seldom does.

    Return the block in which the two paths meet.
    """
    head, aside, rest = before.home, Block(is_cold=True), Block()
    condition = Builder.at(graph, before).add(condition)
    rest.take_tail(before)
    head.insert(IfNode(condition, aside, rest)).position = before.position
    b = Builder(graph, aside, position=detour.position or before.position)
    b.add(detour)
    b.end(GotoNode(rest))
    return rest


def add_alternative(graph: Graph, usual: Node, condition: Node, other: Node) -> None:
    """Run a loose node in place of another if a condition holds, as it seldom does."""
    assert usual.next is not None
    head, rest = usual.home, add_detour(graph, usual, condition, other)
    path = Block()
    head.redirect(rest, path)
    path.move_here(usual, None)
    path.insert(GotoNode(rest))
    if usual.kind is not VOID:
        merge_result(rest, usual, other)


def merge_result(join: Block, usual: Node, other: Node) -> None:
    """Let the users of a value take another one where a path with that one joins theirs."""
    users, phi = list(usual.usages), join.add_phi(PhiNode(usual.kind))
    for source in join.predecessors:
        phi.set_value(source, other if source is other.home else usual)
    phi.stamp = usual.stamp
    for user in users:
        user.replace_input(usual, phi)


def speculate_on_fit(graph: Graph, site: Node, length: Node, capacity: int) -> None:
    """Hand the work-item back before a node, if a length is greater than a capacity."""
    if length.stamp.high > capacity:
        fits = IntegerLessThanNode(length, constant(length.kind, capacity + 1))
        Builder.at(graph, site).add(SpeculationNode(fits))
