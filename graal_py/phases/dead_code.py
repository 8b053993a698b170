"""Removes the nodes whose values nothing needs."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node


def remove_dead_code(graph: Graph) -> None:
    """Remove what no effect depends on, cycles of phis included."""
    nodes = list(graph.nodes(Node))
    pending = [node for node in nodes if not node.removable]
    live = set(pending)
    while pending:
        for value in pending.pop().inputs():
            if value not in live:
                live.add(value)
                pending.append(value)
    for node in nodes:
        if node not in live:
            node.home.remove(node)
