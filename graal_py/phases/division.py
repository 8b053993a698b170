"""Makes integer division safe for machines on which MIN_VALUE / -1 is undefined."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.nodes.builder import Builder
from graal_py.nodes.integer import DivisionNode, IntegerDivNode, IntegerNegateNode
from graal_py.nodes.logic import ConditionalNode, equals
from graal_py.nodes.values import constant


def lower_division(graph: Graph) -> None:
    # Java wraps the quotient (JVMS 6.5, idiv); HSAIL leaves it undefined and x86 traps.
    # A select evaluates both arms, so the divisor itself must be made safe.
    for division in graph.nodes(DivisionNode):
        x, y, kind = division.x, division.y, division.kind
        if x.stamp.excludes(kind.min) or y.stamp.excludes(-1):
            continue
        b = Builder.at(graph, division)
        by_minus_one = b.add(equals(y, -1))
        result: Node = type(division)(x, ConditionalNode(by_minus_one, constant(kind, 1), y))
        if isinstance(division, IntegerDivNode):
            result = ConditionalNode(by_minus_one, IntegerNegateNode(x), result)
        graph.replace(division, b.add(result))
