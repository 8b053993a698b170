"""Defines arithmetic on floats and doubles. It has no identities worth using: x + 0.0 is not x."""

from __future__ import annotations

from graal_py.graph.node import node
from graal_py.nodes.values import BinaryNode, UnaryNode


@node
class FloatAddNode(BinaryNode):
    formula = "{0} + {1}"


@node
class FloatSubNode(BinaryNode):
    formula = "{0} - {1}"


@node
class FloatMulNode(BinaryNode):
    formula = "{0} * {1}"


@node
class FloatDivNode(BinaryNode):
    formula = "{0} / {1} if {1} else {0} * copysign(inf, {1})"


@node
class FloatNegateNode(UnaryNode):
    def compute(self, *values: int) -> int:
        (x,) = values
        return x ^ 1 << self.kind.bits - 1
