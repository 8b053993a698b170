"""Defines the conversions between primitive kinds."""

from __future__ import annotations

from graal_py.graph.node import Node, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp, widened_stamp
from graal_py.meta.arithmetic import float_to_integer, integer_to_bits, to_bits, to_float, unsigned
from graal_py.meta.kinds import DOUBLE, FLOAT, INT, LONG, OBJECT, JavaKind
from graal_py.nodes.integer import AndNode
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.values import UnaryNode, constant


@node
class IntegerConvertNode(UnaryNode):
    """Casts an int or a long as Java does. A cast to byte, char or short yields an int."""

    to: JavaKind

    formula = "{0}"
    wraps = True

    @property
    def width(self) -> JavaKind:
        return self.to

    def infer_stamp(self) -> Stamp:
        x = self.x.stamp
        return Stamp(self.to.stack_kind, x.low, x.high) if self._fits else widened_stamp(self.to)

    @property
    def _fits(self) -> bool:
        return self.to.min <= self.x.stamp.low and self.x.stamp.high <= self.to.max

    def simplify(self) -> Node:
        match self.x:
            case x if x.kind is self.kind and self._fits:
                return x
            case IntegerConvertNode(x, JavaKind.LONG) if self.to is INT:
                return x
        return self


@node
class ZeroExtendNode(UnaryNode):
    """Widens an int to a long without its sign."""

    def compute(self, *values: int) -> int:
        (x,) = values
        return unsigned(INT, x)

    def infer_stamp(self) -> Stamp:
        x = self.x.stamp
        return Stamp(LONG, x.low, x.high) if x.low >= 0 else Stamp(LONG, 0, unsigned(INT, -1))


@node
class FloatConvertNode(UnaryNode):
    """Casts from or to float or double as Java does."""

    to: JavaKind

    def compute(self, *values: int) -> int:
        (x,) = values
        if self.x.kind.is_integer:
            return integer_to_bits(self.to, x)
        value = to_float(self.x.kind, x)
        return to_bits(self.to, value) if self.to.is_float else float_to_integer(self.to, value)

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[self.to]

    def simplify(self) -> Node:
        match self.x:
            # A double has over twice a float's bits, so rounding a root twice does no harm.
            case IntrinsicNode(Intrinsic.SQRT, [x]) if self.to is FLOAT and (single := as_float(x)):
                return IntrinsicNode(Intrinsic.SQRT, [single])
        return (self.to is FLOAT and as_float(self.x)) or self


@node
class ReinterpretNode(UnaryNode):
    """Takes the same bits as another kind of the same width."""

    to: JavaKind

    def canonical(self) -> Node:
        # An object's address is not its handle, so that is never folded.
        return self.simplify() if OBJECT in (self.to, self.x.kind) else UnaryNode.canonical(self)

    def compute(self, *values: int) -> int:
        (x,) = values
        return unsigned(self.to, x) if self.to.is_float else self.to.wrap(x)

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[self.to]

    def simplify(self) -> Node:
        undone = isinstance(self.x, ReinterpretNode) and self.x.x.kind is self.to
        return self.x.inputs()[0] if undone else self


def as_float(value: Node) -> Node | None:
    """Return the float of which a double is the widening, if there is one."""
    widened = isinstance(value, FloatConvertNode) and value.to is DOUBLE and value.x.kind is FLOAT
    return value.inputs()[0] if widened else None


def convert(value: Node, to: JavaKind) -> Node:
    if value.kind.is_integer and to.is_integer:
        return IntegerConvertNode(value, to)
    return value if value.kind is to else FloatConvertNode(value, to)


def narrow(value: Node, kind: JavaKind) -> Node:
    """Return what a variable of a kind holds once `value` is stored in it."""
    if kind is JavaKind.BOOLEAN:
        return AndNode(value, constant(INT, 1))
    return IntegerConvertNode(value, kind) if kind.is_subword else value
