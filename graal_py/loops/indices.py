"""Rewrites the indices of copied accesses, so that the ones that are neighbours look alike."""

from __future__ import annotations

from collections import Counter
from functools import reduce

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import ZeroExtendNode
from graal_py.nodes.integer import IntegerAddNode, IntegerMulNode, IntegerSubNode
from graal_py.nodes.values import IntegerConstantNode, constant


def normalize_indices(graph: Graph) -> None:
    """Write each index as an ordered sum of terms, and a constant that tells neighbours apart."""
    order = {node: position for position, node in enumerate(graph.nodes(Node))}
    for extension in graph.nodes(ZeroExtendNode):
        terms, b = _linear(extension.x), Builder.at(graph, extension)
        offset = terms.pop(None, 0)
        ordered = sorted(filter(None, terms), key=order.__getitem__)
        products: list[Node] = [
            IntegerMulNode(term, constant(INT, terms[term])) for term in ordered
        ]
        index = reduce(IntegerAddNode, [*products, constant(INT, offset)])
        graph.replace(extension, b.add(ZeroExtendNode(index)))


def _linear(index: Node, depth: int = 6) -> Counter[Node | None]:
    """Return the coefficient of each term of an index, where None stands for 1."""
    parts: list[tuple[Node, int]]
    match index:
        case IntegerConstantNode(value):
            return Counter({None: value})
        case IntegerAddNode(x, y) | IntegerSubNode(x, y) if depth:
            parts = [(x, 1), (y, 1 if isinstance(index, IntegerAddNode) else -1)]
        case IntegerMulNode(x, IntegerConstantNode(factor)) if depth:
            parts = [(x, factor)]
        case _:
            return Counter({index: 1})
    terms: Counter[Node | None] = Counter()
    for part, factor in parts:
        terms.update({term: factor * n for term, n in _linear(part, depth - 1).items()})
    return terms
