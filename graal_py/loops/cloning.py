"""Copies nodes, and the iterations of a loop."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import product
from typing import TypeVar

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import ControlNode, Node, PhiNode, PureNode
from graal_py.graph.ssa import SSAVariable
from graal_py.loops.shape import ensure_preheader
from graal_py.meta.kinds import BOOLEAN

N = TypeVar("N", bound=Node)


def copy_node(node: N, change: Callable[[Node], Node]) -> N:
    """Return a loose copy with other inputs, whose values must lie within the old ones' stamps."""
    copy = type(node)(*(getattr(node, name) for name in node.field_types))
    copy.map_inputs(change)
    copy.position = node.position
    return copy


def copy_side_by_side(originals: list[Node], members: list[dict[Node, Node]]) -> None:
    """Replace nodes, each listed after its dominators, by a copy for each member of a group.

    A member maps nodes to its own, and starts with those that set it apart. Members that would
    compute or read the same get one copy.
    """
    for node in [node for node in originals if node not in members[0]]:
        shared: dict[tuple[Node, ...], Node] = {}
        for member in members:
            if isinstance(node, PhiNode):
                member[node] = node.home.add_phi(PhiNode(node.kind))
                continue
            inputs = {value: member.get(value, value) for value in node.inputs()}
            if (key := tuple(inputs.values())) not in shared:
                shared[key] = node.home.insert(copy_node(node, inputs.__getitem__), node)
            member[node] = shared[key]
    for member, phi in product(members, originals):
        if isinstance(phi, PhiNode) and isinstance(copy := member[phi], PhiNode):
            for source, value in phi.values.items():
                copy.set_value(source, member.get(value, value))
    for node in originals:
        node.home.remove(node)


def size_of(loop: Loop[Block]) -> int:
    """Return the number of nodes that one copy of a loop adds."""
    return sum(len(block.nodes()) for block in loop.blocks)


def peel(loop: Loop[Block], iterations: int) -> list[dict[Node, Node]]:
    """Put copies of a reducible loop's first iterations before it, each with all its exits.

    The result has, for each iteration, the copy of each of the loop's nodes.
    """
    repeat_conditions_outside(loop.blocks)
    outliving = {
        value: (SSAVariable(value.kind), uses)
        for block in loop.blocks
        for value in block.nodes()
        if (uses := _uses_outside(loop, value))
    }
    for value, (variable, _) in outliving.items():
        variable.at_end[value.home] = value
    peeled = [_copy_iteration(loop) for _ in range(iterations)]
    for copies in peeled:
        for value, (variable, _) in outliving.items():
            variable.at_end[copies[value].home] = copies[value]
    for value, (variable, uses) in outliving.items():
        for user, block in uses:
            if isinstance(user, PhiNode):
                user.set_value(block, variable.value_at_end(block))
            elif user in value.usages:
                user.replace_input(value, variable.value_at_start(block))
    return peeled


def _uses_outside(loop: Loop[Block], value: Node) -> list[tuple[Node, Block]]:
    """Return each user outside the loop, with the block in which it needs the value."""
    return [
        (user, site.home)
        for user in value.usages
        for used, site in user.uses()
        if used is value and site.home not in loop.blocks
    ]


def repeat_conditions_outside(blocks: Collection[Block]) -> None:
    """Copy each condition to its users outside some blocks, since it cannot pass through a phi."""
    for block in reversed(list(blocks)):
        for condition in reversed(block.nodes()):
            if condition.kind is BOOLEAN and isinstance(condition, PureNode):
                for user in [user for user in condition.usages if user.home not in blocks]:
                    copy = user.home.insert(copy_node(condition, lambda value: value), user)
                    user.replace_input(condition, copy)


def _copy_iteration(loop: Loop[Block]) -> dict[Node, Node]:
    header, blocks = loop.header, {block: Block(block.is_cold) for block in loop.blocks}
    preheader = ensure_preheader(loop)
    copies: dict[Node, Node] = {}

    def copied(value: Node) -> Node:
        return copies.get(value, value)

    phis = {phi: PhiNode(phi.kind) for block in blocks for phi in block.phis()}
    for block, new in blocks.items():
        for node in block.nodes():
            copy = phis[node] if isinstance(node, PhiNode) else copy_node(node, copied)
            if isinstance(copy, ControlNode):
                copy.map_successors(lambda to: to if to is header else blocks.get(to, to))
            copy.stamp = node.stamp
            copies[node] = new.insert(copy)
    for phi, twin in phis.items():
        for source, value in phi.values.items():
            if phi.home is not header:
                twin.set_value(blocks[source], copied(value))
            elif source is preheader:
                twin.set_value(source, value)
    preheader.redirect(header, blocks[header])
    for block, new in blocks.items():
        for successor in block.successors:
            for phi in successor.phis() if successor is header or successor not in blocks else ():
                phi.set_value(new, copied(phi.values[block]))
    return copies
