"""Arithmetic on floats and doubles. It has no identities worth using: x + 0.0 is not x."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import ClassVar

from graal_py.graph.node import node
from graal_py.meta.arithmetic import float_divide, to_bits, to_float
from graal_py.nodes.values import BinaryNode, UnaryNode


class FloatArithmeticNode(BinaryNode):
    __slots__ = ()
    operation: ClassVar[Callable[[float, float], float]]

    def compute(self, x: int, y: int) -> int:
        kind = self.kind
        return to_bits(kind, type(self).operation(to_float(kind, x), to_float(kind, y)))


@node
class FloatAddNode(FloatArithmeticNode):
    operation = operator.add


@node
class FloatSubNode(FloatArithmeticNode):
    operation = operator.sub


@node
class FloatMulNode(FloatArithmeticNode):
    operation = operator.mul


@node
class FloatDivNode(FloatArithmeticNode):
    operation = float_divide


@node
class FloatNegateNode(UnaryNode):
    def compute(self, x: int) -> int:
        return x ^ 1 << self.kind.bits - 1
