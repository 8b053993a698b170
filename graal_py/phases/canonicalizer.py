"""Replaces nodes by their canonical forms and tidies the blocks, until nothing changes."""

from __future__ import annotations

from collections import deque
from functools import reduce

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node, PhiNode
from graal_py.graph.stamps import Stamp
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, GuardNode
from graal_py.nodes.values import ConstantNode

_PHI_WEB_LIMIT = 24


def canonicalize(graph: Graph) -> None:
    while True:
        _simplify_values(graph)
        # Between the cutting of an edge and the removal of what it led to, the graph is no longer
        # in SSA form. So values are never simplified in the same sweep as control flow.
        if any([_simplify_exit(graph, block) for block in graph.blocks()]):  # noqa: C419
            graph.remove_unreachable()
        elif not _simplify_blocks(graph):
            return


def _simplify_values(graph: Graph) -> None:
    worklist = deque(graph.nodes(Node))
    while worklist:
        node = worklist.popleft()
        if node.block is None or isinstance(node, ControlNode):
            continue
        if node.removable and not node.usages:
            node.block.remove(node)
            continue
        # A sharper stamp requeues nothing: round a loop, a range could shrink for ever.
        node.stamp = node.infer_stamp()
        simpler = _simplify_phi(node) if isinstance(node, PhiNode) else node.canonical()
        if simpler is not node:
            worklist += node.usages
            graph.replace(node, Builder.at(graph, node).add(simpler))


def _simplify_phi(phi: PhiNode) -> Node:
    """Return the one value behind a web of phis, such as one that a loop only passes round."""
    web: dict[Node, None] = {phi: None}
    leaves: dict[Node, None] = {}
    pending: list[Node] = [phi]
    while pending:
        if len(web) > _PHI_WEB_LIMIT:
            return phi.canonical()
        for value in pending.pop().inputs():
            if not isinstance(value, PhiNode):
                leaves[value] = None
            elif value not in web:
                web[value] = None
                pending.append(value)
    phi.stamp = reduce(Stamp.meet, (leaf.stamp for leaf in leaves))
    return next(iter(leaves)) if len(leaves) == 1 else phi.canonical()


def _simplify_exit(graph: Graph, block: Block) -> bool:
    """Fold the guards and the terminator. Return whether the edges changed."""
    for guard in block.nodes():
        if isinstance(guard, GuardNode) and isinstance(guard.condition, ConstantNode):
            if guard.condition.value:
                block.remove(guard)
                continue
            Block().take_tail(guard)
            Builder(graph, block, position=guard.position).end(guard.failure())
            return True
    terminator = block.terminator
    if (simpler := terminator.canonical()) is terminator:
        return False
    simpler = Builder.at(graph, terminator).simplify(simpler)
    assert isinstance(simpler, ControlNode)
    block.set_terminator(simpler)
    return True


def _simplify_blocks(graph: Graph) -> bool:
    """Merge and bypass blocks. Return whether a branch or a phi may have become redundant."""
    bypassed = False
    for block in graph.blocks():
        while isinstance(goto := block.last, GotoNode) and _can_absorb(block, goto.target):
            block.remove(goto)
            block.take_tail(goto.target.nodes()[0])
    for block in graph.blocks()[1:]:
        if isinstance(goto := block.first, GotoNode) and goto.target is not block:
            bypassed |= _bypass(block, goto.target)
    return bypassed


def _can_absorb(block: Block, successor: Block) -> bool:
    return len(successor.predecessors) == 1 and successor is not block and not successor.phis()


def _bypass(empty: Block, target: Block) -> bool:
    phis, changed = target.phis(), False
    for source in list(empty.predecessors):
        # A phi cannot tell two edges from one block apart.
        if source not in target.predecessors or all(
            p.values[source] is p.values[empty] for p in phis
        ):
            source.redirect(empty, target)
            for phi in phis:
                phi.set_value(source, phi.values[empty])
            changed = True
    if not empty.predecessors:
        target.forget_predecessor(empty)
    return changed
