"""Defines arithmetic on ints and longs, which wraps."""

from __future__ import annotations

from graal_py.graph.node import Node, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp, integer_stamp
from graal_py.meta.arithmetic import unsigned
from graal_py.nodes.values import BinaryNode, IntegerConstantNode, UnaryNode, constant


@node
class IntegerAddNode(BinaryNode):
    formula = "{0} + {1}"
    wraps = True

    def infer_stamp(self) -> Stamp:
        x, y = self.x.stamp, self.y.stamp
        return integer_stamp(x.kind, x.low + y.low, x.high + y.high)

    def simplify(self) -> Node:
        match self.x, self.y:
            case IntegerConstantNode() as c, x:
                return IntegerAddNode(x, c)
            case x, IntegerConstantNode(0):
                return x
            case IntegerAddNode(x, IntegerConstantNode(a)), IntegerConstantNode(b):
                return IntegerAddNode(x, constant(self.kind, a + b))
        return self


@node
class IntegerSubNode(BinaryNode):
    formula = "{0} - {1}"
    wraps = True

    def infer_stamp(self) -> Stamp:
        x, y = self.x.stamp, self.y.stamp
        return integer_stamp(x.kind, x.low - y.high, x.high - y.low)

    def simplify(self) -> Node:
        match self.x, self.y:
            case x, y if x is y:
                return constant(self.kind, 0)
            case x, IntegerConstantNode(c):
                return IntegerAddNode(x, constant(self.kind, -c))
        return self


@node
class IntegerNegateNode(UnaryNode):
    formula = "-{0}"
    wraps = True

    def simplify(self) -> Node:
        return self.x.x if isinstance(self.x, IntegerNegateNode) else self


@node
class IntegerMulNode(BinaryNode):
    formula = "{0} * {1}"
    wraps = True

    def infer_stamp(self) -> Stamp:
        x, y = self.x.stamp, self.y.stamp
        corners = x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high
        return integer_stamp(x.kind, min(corners), max(corners))

    def simplify(self) -> Node:
        match self.x, self.y:
            case IntegerConstantNode() as c, x:
                return IntegerMulNode(x, c)
            case x, IntegerConstantNode(1):
                return x
        return self


class DivisionNode(BinaryNode):
    """Computes a quotient or remainder, after a guard that the divisor is not zero."""

    __slots__ = ()

    @property
    def speculatable(self) -> bool:
        return self.y.stamp.excludes(0) and self.y.stamp.excludes(-1)


@node
class IntegerDivNode(DivisionNode):
    formula = "{0} // {1} if {0} ^ {1} >= 0 else -(-{0} // {1})"
    wraps = True

    def infer_stamp(self) -> Stamp:
        x, y = self.x.stamp, self.y.stamp
        if x.low >= 0 and y.low > 0:
            return Stamp(x.kind, x.low // y.high, x.high // y.low)
        return UNRESTRICTED[x.kind]

    def simplify(self) -> Node:
        match self.y:
            case IntegerConstantNode(1):
                return self.x
            case IntegerConstantNode(-1):
                return IntegerNegateNode(self.x)
        return self


@node
class IntegerRemNode(DivisionNode):
    formula = "{0} % {1} if {0} ^ {1} >= 0 else -(-{0} % {1})"

    def infer_stamp(self) -> Stamp:
        x, y = self.x.stamp, self.y.stamp
        largest = max(abs(y.low), abs(y.high), 1) - 1
        return Stamp(x.kind, max(-largest, min(x.low, 0)), min(largest, max(x.high, 0)))


@node
class AndNode(BinaryNode):
    formula = "{0} & {1}"

    def infer_stamp(self) -> Stamp:
        bounds = [stamp.high for stamp in (self.x.stamp, self.y.stamp) if stamp.low >= 0]
        return Stamp(self.x.kind, 0, min(bounds)) if bounds else UNRESTRICTED[self.x.kind]

    def simplify(self) -> Node:
        match self.x, self.y:
            case IntegerConstantNode() as c, x:
                return AndNode(x, c)
            case x, IntegerConstantNode(-1):
                return x
            case x, IntegerConstantNode(c) if (
                not c & c + 1 and 0 <= x.stamp.low <= x.stamp.high <= c
            ):
                return x
        return self.x if self.x is self.y else self


def _no_higher_bits(x: Stamp, y: Stamp) -> Stamp:
    if x.low < 0 or y.low < 0:
        return UNRESTRICTED[x.kind]
    return Stamp(x.kind, 0, (1 << (x.high | y.high).bit_length()) - 1)


@node
class OrNode(BinaryNode):
    formula = "{0} | {1}"

    def infer_stamp(self) -> Stamp:
        return _no_higher_bits(self.x.stamp, self.y.stamp)

    def simplify(self) -> Node:
        match self.x, self.y:
            case IntegerConstantNode() as c, x:
                return OrNode(x, c)
            case x, IntegerConstantNode(0):
                return x
        return self.x if self.x is self.y else self


@node
class XorNode(BinaryNode):
    formula = "{0} ^ {1}"

    def infer_stamp(self) -> Stamp:
        return _no_higher_bits(self.x.stamp, self.y.stamp)

    def simplify(self) -> Node:
        match self.x, self.y:
            case IntegerConstantNode() as c, x:
                return XorNode(x, c)
            case x, IntegerConstantNode(0):
                return x
        return constant(self.kind, 0) if self.x is self.y else self


class ShiftNode(BinaryNode):
    """Shifts by an int, of which only the low five or six bits matter."""

    __slots__ = ()

    @property
    def count(self) -> int | None:
        return self.y.value % self.x.kind.bits if isinstance(self.y, IntegerConstantNode) else None

    def simplify(self) -> Node:
        return self.x if self.count == 0 else self


@node
class LeftShiftNode(ShiftNode):
    formula = "{0} << {1} % {bits}"
    wraps = True

    def infer_stamp(self) -> Stamp:
        x, count = self.x.stamp, self.count
        if count is None:
            return UNRESTRICTED[x.kind]
        return integer_stamp(x.kind, x.low << count, x.high << count)


@node
class RightShiftNode(ShiftNode):
    formula = "{0} >> {1} % {bits}"

    def infer_stamp(self) -> Stamp:
        x, count = self.x.stamp, self.count
        if count is None:
            return Stamp(x.kind, min(x.low, 0), max(x.high, 0))
        return Stamp(x.kind, x.low >> count, x.high >> count)


@node
class UnsignedRightShiftNode(ShiftNode):
    formula = "({0} & {mask}) >> {1} % {bits}"
    wraps = True

    def infer_stamp(self) -> Stamp:
        x = self.x.stamp
        highest = x.high if x.low >= 0 else unsigned(x.kind, -1)
        return integer_stamp(x.kind, 0, highest >> (self.count or 0))
