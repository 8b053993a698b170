"""Schedules pure nodes late, so that only the paths that need them compute them."""

from __future__ import annotations

from functools import reduce

from graal_py.graph.cfg import ControlFlowGraph
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode, PureNode
from graal_py.nodes.values import ConstantNode


def schedule(graph: Graph) -> None:
    """Sink each pure node into the arm of a branch that alone needs it, but never into a loop."""
    cfg = graph.cfg()
    for block in reversed(cfg.blocks):
        for node in reversed(block.body()):  # Users move before their inputs do.
            if isinstance(node, PureNode) and node.usages and not isinstance(node, ConstantNode):
                target = _latest_arm(cfg, node)
                if target is not block:
                    target.move_here(node, target.first)


def _latest_arm(cfg: ControlFlowGraph[Block], node: Node) -> Block:
    sites: list[Block] = []
    for user in node.usages:
        if isinstance(user, PhiNode):
            sites += [source for source, value in user.values.items() if value is node]
        else:
            sites.append(user.home)
    if node.home in sites:
        return node.home
    block = reduce(cfg.common_dominator, sites)
    while block is not node.home:
        loop = cfg.innermost_loop.get(block)
        if len(block.predecessors) == 1 and (loop is None or node.home in loop.blocks):
            break
        block = cfg.immediate_dominator[block]
    return block
