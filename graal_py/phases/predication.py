"""Turns small diamonds and triangles into selects, so that lanes do not diverge."""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.cfg import ControlFlowGraph
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.meta.kinds import OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.floating import FloatDivNode
from graal_py.nodes.integer import DivisionNode
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.logic import ConditionalNode, LogicNegationNode, LogicOrNode
from graal_py.nodes.objects import LoadIndexedNode
from graal_py.nodes.values import ArrayParameterNode

_MAX_ARM_COST = 14
_SLOW_COST = 10
_MAX_DISJUNCTS = 8
_STENCIL_READS = 5  # A kernel with so many reads of one array is taken to read neighbours.


def predicate(graph: Graph) -> Iterator[None]:
    """Remove branches from the inside out, so that an arm whose own are gone can go in turn."""
    while True:
        cfg, changed = graph.cfg(), False
        for block in reversed(cfg.blocks):
            while isinstance(branch := block.last, IfNode) and (
                _select(graph, branch) or _join_conditions(graph, cfg, branch)
            ):
                changed = True
        if not changed:
            return
        yield


def _can_speculate(head: Block, arm: Block) -> bool:
    """Tell whether an arm is cheap and harmless, with no store, call, guard, atomic or fence."""
    if list(arm.predecessors) != [head] or arm.phis():
        return False
    body = arm.body()
    return all(map(_is_harmless, body)) and sum(map(_cost, body)) <= _MAX_ARM_COST


def _is_harmless(node: Node) -> bool:
    """Accept a load only if it is within bounds on any path, and probably in the cache."""
    match node:
        case LoadIndexedNode(element, ArrayParameterNode(length=length) as array, index):
            reads = sum(isinstance(user, LoadIndexedNode) for user in array.usages)
            is_safe = element is not OBJECT and index.stamp.low >= 0 and index.stamp.high < length
            return is_safe and reads >= _STENCIL_READS
    return node.speculatable


def _cost(node: Node) -> int:
    """Estimate what it costs to run a node whose value is not needed.

    A root is slowest for just the arguments that a branch before it is there to keep away.
    """
    if isinstance(node, IntrinsicNode) and node.operation is Intrinsic.SQRT:
        return _MAX_ARM_COST + 1
    return _SLOW_COST if isinstance(node, DivisionNode | FloatDivNode | LoadIndexedNode) else 1


def _hoist(arm: Block, branch: IfNode) -> None:
    for node in arm.body():
        branch.home.move_here(node, branch)


def _discard(arm: Block) -> None:
    for successor in dict.fromkeys(arm.successors):
        successor.forget_predecessor(arm)
    arm.remove(arm.terminator)


def _select(graph: Graph, branch: IfNode) -> bool:
    """Replace a branch by selects if both ways lead to one block, directly or through an arm."""
    head = branch.home

    def way(successor: Block) -> tuple[Block, Block]:
        if isinstance(goto := successor.last, GotoNode) and _can_speculate(head, successor):
            return successor, goto.target
        return head, successor

    (if_true, merge), (if_false, other) = way(branch.if_true), way(branch.if_false)
    if merge is not other or if_true is if_false:
        return False
    arms = [arm for arm in (if_true, if_false) if arm is not head]
    for arm in arms:
        _hoist(arm, branch)
    b = Builder.at(graph, branch)
    chosen = {
        phi: b.add(ConditionalNode(branch.condition, phi.values[if_true], phi.values[if_false]))
        for phi in merge.phis()
    }
    head.set_terminator(GotoNode(merge))
    for arm in arms:
        _discard(arm)
    for phi, value in chosen.items():
        phi.set_value(head, value)
    return True


def _join_conditions(graph: Graph, cfg: ControlFlowGraph[Block], first: IfNode) -> bool:
    """Make one branch of the two in `a || b` or `a && b`, which have a successor in common."""
    head = first.home
    for shared, arm in (first.successors, first.successors[::-1]):
        second = arm.last
        if not isinstance(second, IfNode) or second.successors.count(shared) != 1:
            continue
        # A loop's exit tests stay apart: one of them may be the same for all lanes.
        in_one_loop = cfg.innermost_loop.get(shared) is cfg.innermost_loop.get(head)
        small = _disjuncts(first.condition) + _disjuncts(second.condition) <= _MAX_DISJUNCTS
        if not (in_one_loop and small and _can_speculate(head, arm)):
            continue
        (rest,) = (block for block in second.successors if block is not shared)
        _hoist(arm, first)
        b = Builder.at(graph, first)
        early = b.add(_leads_to(first, shared))
        values = {phi: phi.values[arm] for phi in rest.phis()}
        for phi in shared.phis():
            values[phi] = b.add(ConditionalNode(early, phi.values[head], phi.values[arm]))
        head.set_terminator(
            IfNode(b.add(LogicOrNode(early, _leads_to(second, shared))), shared, rest)
        )
        _discard(arm)
        for phi, value in values.items():
            phi.set_value(head, value)
        return True
    return False


def _leads_to(branch: IfNode, target: Block) -> Node:
    return branch.condition if branch.if_true is target else LogicNegationNode(branch.condition)


def _disjuncts(condition: Node) -> int:
    if isinstance(condition, LogicOrNode | LogicNegationNode):
        return sum(map(_disjuncts, condition.inputs()))
    return 1
