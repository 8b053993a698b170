"""Defines conditions, and the values that are chosen by one."""

from __future__ import annotations

from graal_py.graph.node import Node, PureNode, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp
from graal_py.meta.arithmetic import to_float
from graal_py.meta.kinds import BOOLEAN, INT
from graal_py.nodes.integer import AndNode
from graal_py.nodes.values import (
    BinaryNode,
    ConstantNode,
    IntegerConstantNode,
    UnaryNode,
    constant,
    logic_constant,
)


@node
class LogicNegationNode(UnaryNode):
    formula = "not {0}"

    def simplify(self) -> Node:
        return self.x.x if isinstance(self.x, LogicNegationNode) else self


@node
class LogicOrNode(BinaryNode):
    """Holds if either condition does. Both are evaluated."""

    formula = "{0} | {1}"

    def simplify(self) -> Node:
        match self.x, self.y:
            case (IntegerConstantNode(c) as known, other) | (
                other,
                IntegerConstantNode(c) as known,
            ):
                return known if c else other
        return self


class CompareNode(BinaryNode):
    __slots__ = ()

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[BOOLEAN]

    def _through_choice(self) -> Node:
        """Compare a constant with what a choice among constants would have been."""
        match self.x, self.y:
            case (NormalizeCompareNode() as choice, IntegerConstantNode(c)):
                return choice.condition_for(*(self.compute(v, c) for v in (-1, 0, 1))) or self
            case (IntegerConstantNode(c), NormalizeCompareNode() as choice):
                return choice.condition_for(*(self.compute(c, v) for v in (-1, 0, 1))) or self
            case ConditionalNode(
                condition, IntegerConstantNode(a), IntegerConstantNode(b)
            ), IntegerConstantNode(c):
                if self.compute(a, c) == self.compute(b, c):
                    return constant(BOOLEAN, self.compute(a, c))
                return condition if self.compute(a, c) else LogicNegationNode(condition)
        return self


@node
class IntegerEqualsNode(CompareNode):
    formula = "{0} == {1}"

    def simplify(self) -> Node:
        match self.x, self.y:
            case x, y if x is y or x.stamp.high < y.stamp.low or y.stamp.high < x.stamp.low:
                return logic_constant(x is y)
            case IntegerConstantNode() as c, x:
                return IntegerEqualsNode(x, c)
            case AndNode(x, mask), IntegerConstantNode(0):
                return IntegerTestNode(x, mask)
        return self._through_choice()


@node
class IntegerLessThanNode(CompareNode):
    formula = "{0} < {1}"

    def simplify(self) -> Node:
        x, y = self.x.stamp, self.y.stamp
        if x.high < y.low or x.low >= y.high or self.x is self.y:
            return logic_constant(x.high < y.low)
        return self._through_choice()


@node
class IntegerBelowNode(CompareNode):
    """Compares as unsigned for less than. Against a length, it is a whole bounds check."""

    formula = "({0} & {mask}) < ({1} & {mask})"

    def simplify(self) -> Node:
        x, y = self.x.stamp, self.y.stamp
        if x.low >= 0 and y.low >= 0 and (x.high < y.low or x.low >= y.high):
            return logic_constant(x.high < y.low)
        return self


@node
class IntegerTestNode(CompareNode):
    """Holds if two integers have no bit in common."""

    formula = "not {0} & {1}"


@node
class FloatEqualsNode(CompareNode):
    """Compares floats for equality. Like the other comparisons, it is false for NaN."""

    formula = "{0} == {1}"


@node
class FloatLessThanNode(CompareNode):
    formula = "{0} < {1}"


@node
class FloatLessEqualNode(CompareNode):
    formula = "{0} <= {1}"


@node
class ObjectEqualsNode(CompareNode):
    formula = "{0} == {1}"

    def simplify(self) -> Node:
        x, y = self.x.stamp, self.y.stamp
        if self.x is self.y:
            return logic_constant(True)
        if x.always_null or y.always_null:
            return IsNullNode(self.y if x.always_null else self.x)
        if x.exact and y.exact and x.type is not y.type and (x.non_null or y.non_null):
            return logic_constant(False)
        return self


@node
class IsNullNode(UnaryNode):
    formula = "not {0}"

    def infer_stamp(self) -> Stamp:
        return Stamp(BOOLEAN, int(self.x.stamp.always_null), int(not self.x.stamp.non_null))


@node
class NormalizeCompareNode(BinaryNode):
    """Gives -1, 0 or 1, as `lcmp` and its float twins do. A branch on it becomes a comparison."""

    unordered: int  # The result when an operand is NaN.

    def compute(self, *values: int) -> int:
        x, y = values
        kind = self.x.kind
        a, b = (to_float(kind, x), to_float(kind, y)) if kind.is_float else (x, y)
        return -1 if a < b else 1 if a > b else 0 if a == b else self.unordered

    def infer_stamp(self) -> Stamp:
        return Stamp(INT, -1, 1)

    def condition_for(self, less: int, equal: int, greater: int) -> Node | None:
        """Return a comparison of the operands that holds for just the flagged results."""
        x, y, is_float = self.x, self.y, self.x.kind.is_float
        if less if self.unordered < 0 else greater:  # It holds for NaN, so its negation does not.
            opposite = self.condition_for(1 - less, 1 - equal, 1 - greater)
            return opposite and LogicNegationNode(opposite)
        if not (less or greater):
            equals = FloatEqualsNode if is_float else IntegerEqualsNode
            return equals(x, y) if equal else None
        if greater:
            x, y = y, x
        if is_float:
            return FloatLessEqualNode(x, y) if equal else FloatLessThanNode(x, y)
        return LogicNegationNode(IntegerLessThanNode(y, x)) if equal else IntegerLessThanNode(x, y)


@node
class ConditionalNode(PureNode):
    condition: Node
    if_true: Node
    if_false: Node

    def infer_stamp(self) -> Stamp:
        return self.if_true.stamp.meet(self.if_false.stamp)

    def canonical(self) -> Node:
        match self.condition:
            case ConstantNode(value=value):
                return self.if_true if value else self.if_false
            case LogicNegationNode(condition):
                return ConditionalNode(condition, self.if_false, self.if_true)
        return self.if_true if self.if_true is self.if_false else self


def as_int(condition: Node) -> Node:
    """Turn a condition into Java's boolean, which is an int."""
    return ConditionalNode(condition, constant(INT, 1), constant(INT, 0))


def equals(value: Node, number: int) -> Node:
    return IntegerEqualsNode(value, constant(value.kind, number))
