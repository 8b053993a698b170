"""Exports a graph as a networkx graph, for tooling scripts."""

from __future__ import annotations

import networkx as nx

from graal_py.graph.graph import Graph
from graal_py.graph.text import format_node, number_nodes


def to_networkx(graph: Graph) -> nx.MultiDiGraph[str]:
    names = number_nodes(graph)
    result: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for block in graph.blocks():
        for node in block.nodes():
            frames = node.position.frames() if node.position else []
            result.add_node(
                names[node],
                op=node.name,
                kind=str(node.kind),
                block=names[block],
                line=frames[0].line if frames else None,
                text=format_node(node, names),
            )
            for index, value in enumerate(node.inputs()):
                result.add_edge(names[value], names[node], role="data", index=index)
            following = [node.next] if node.next else [b.nodes()[0] for b in block.successors]
            for index, successor in enumerate(following):
                result.add_edge(names[node], names[successor], role="control", index=index)
    return result
