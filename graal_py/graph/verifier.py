"""Checks the invariants of a graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node, PhiNode
from graal_py.meta.kinds import BOOLEAN, VOID


def verify(graph: Graph) -> Iterator[str]:
    """Yield a description of every broken invariant."""
    cfg = graph.cfg()
    order = {node: i for block in cfg.blocks for i, node in enumerate(block.nodes())}
    if graph.entry.predecessors:
        yield "the entry block has predecessors"
    for block in cfg.blocks:
        if set(block.predecessors) != set(cfg.predecessors[block]):
            yield f"the predecessors of b{cfg.index[block]} are not the blocks that lead to it"
        yield from (f"b{cfg.index[block]} {problem}" for problem in _shape_problems(block))
    if not all(isinstance(block.last, ControlNode) for block in cfg.blocks):
        return  # Without its edges, nothing else about a graph can be judged.
    usages: dict[Node, Counter[Node]] = {node: Counter() for node in order}
    for user in order:
        for value, site in user.uses():
            if value not in order or site not in order:
                yield f"{user} uses {value}, which is not in the graph"
                continue
            usages[value][user] += 1
            earlier = order[value] < order[site] or value.home is not site.home
            if not (earlier and cfg.dominates(value.home, site.home)):
                yield f"{value} does not dominate its use by {user}"
            if not _suits(user, value):
                yield f"{user} uses {value}, whose kind is {value.kind}"
    for value, users in usages.items():
        if value.usages != dict(users):
            yield f"the usages of {value} are {value.usages}, and its users {dict(users)}"


def _suits(user: Node, value: Node) -> bool:
    """Tell whether a value has a kind that its user takes. A condition is no number."""
    if isinstance(user, PhiNode):
        return value.kind is user.kind
    if value is getattr(user, "condition", None):
        return value.kind is BOOLEAN
    return value.kind is not VOID and (value.kind is not BOOLEAN or user.kind is BOOLEAN)


def _shape_problems(block: Block) -> Iterator[str]:
    nodes = block.nodes()
    if [node for node in nodes if isinstance(node, ControlNode)] != nodes[-1:] or not nodes:
        yield "does not end in its only control node"
    if any(node.block is not block for node in nodes):
        yield "holds a node of another block"
    if any(isinstance(node, PhiNode) for node in nodes[len(block.phis()) :]):
        yield "has a phi after another node"
    if any(phi.values.keys() != block.predecessors.keys() for phi in block.phis()):
        yield "has a phi without one value for each predecessor"
