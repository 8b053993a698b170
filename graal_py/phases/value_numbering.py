"""Numbers values globally, so that each is computed once."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PureNode


def number_values(graph: Graph) -> None:
    """Replace each pure node by an equal one that dominates it."""
    cfg = graph.cfg()
    latest: dict[tuple[object, ...], Node] = {}
    for block, entering in cfg.walk_dominator_tree():  # In this order, one candidate is enough.
        for node in block.nodes() if entering else ():
            if isinstance(node, PureNode):
                earlier = latest.get(key := node.value_key())
                if earlier and cfg.dominates(earlier.home, block):
                    graph.replace(node, earlier)
                else:
                    latest[key] = node
