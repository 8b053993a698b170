"""Defines the values that come from nowhere else in the graph, and the base of all arithmetic."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import field
from functools import cache
from typing import ClassVar

from graal_py.graph.node import Node, PureNode, node
from graal_py.graph.stamps import (
    ALWAYS_NULL,
    UNRESTRICTED,
    Stamp,
    declared_stamp,
    exact_stamp,
)
from graal_py.meta.arithmetic import to_bits, to_float, unsigned
from graal_py.meta.heap import NULL
from graal_py.meta.kinds import BOOLEAN, INT, OBJECT, JavaKind
from graal_py.meta.types import JavaType

FORMULA_NAMES = {"copysign": math.copysign, "inf": math.inf}


class ConstantNode(PureNode):
    __slots__ = ()
    value: int


@node
class IntegerConstantNode(ConstantNode):
    kind: JavaKind
    value: int

    __match_args__ = ("value",)

    def infer_stamp(self) -> Stamp:
        return Stamp(self.kind, self.value, self.value)


@node
class FloatConstantNode(ConstantNode):
    """Holds a float or double as bits: to Python, 0.0 equals -0.0 and NaN differs from itself."""

    kind: JavaKind
    value: int

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[self.kind]


@node
class NullConstantNode(ConstantNode):
    value: int = NULL

    def infer_stamp(self) -> Stamp:
        return ALWAYS_NULL


@node
class ObjectConstantNode(ConstantNode):
    """Stands for an object that exists at compile time. Its value is its handle in the heap."""

    type: JavaType
    value: int
    length: int = field(default=0, repr=False)  # If it is an array.

    def infer_stamp(self) -> Stamp:
        return exact_stamp(self.type)


def constant(kind: JavaKind, value: int) -> ConstantNode:
    """Make a constant, wrapping an integer to the kind's width. An OBJECT must be null."""
    if kind is OBJECT:
        assert value == NULL
        return NullConstantNode()
    if kind.is_float:
        return FloatConstantNode(kind, value & (1 << kind.bits) - 1)
    return IntegerConstantNode(kind, kind.wrap(value))


def logic_constant(value: bool) -> ConstantNode:
    return IntegerConstantNode(BOOLEAN, int(value))


@node
class ParameterNode(Node):
    """Stands for a primitive parameter, or a reference of which nothing is known."""

    kind: JavaKind
    index: int

    removable = True

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[self.kind]


@node
class ObjectParameterNode(ParameterNode):
    type: JavaType
    non_null: bool

    def infer_stamp(self) -> Stamp:
        return declared_stamp(self.type)._replace(non_null=self.non_null)


@node
class ExactParameterNode(ObjectParameterNode):
    """Stands for a reference to an instance of exactly its type, and not of a subclass."""

    def infer_stamp(self) -> Stamp:
        return exact_stamp(self.type)._replace(non_null=self.non_null)


@node
class ArrayParameterNode(ObjectParameterNode):
    """Stands for a parameter that is an array of known length."""

    length: int


@node
class WorkItemIdNode(PureNode):
    count: int = field(default=INT.max, repr=False)  # How many work-items there are at most.

    def infer_stamp(self) -> Stamp:
        return Stamp(INT, 0, self.count - 1)


class ArithmeticNode(PureNode):
    """Computes a function of primitive values, whose meaning is stated once.

    A simple one states it as a `formula` in Python, which constant folding evaluates and the
    interpreter pastes into its code. There `{0}` and `{1}` are the operands, as ints or floats, and
    `{bits}` and `{mask}` are the first one's width and all its bits. The others define `compute`.
    """

    __slots__ = ()

    formula: ClassVar[str] = ""
    wraps: ClassVar[bool] = False  # Whether the formula's value is cut to the bits of `width`.

    @property
    def width(self) -> JavaKind:
        return self.kind

    def expression(self, *operands: str) -> str:
        """Return the formula, applied to some Python variables. It may use FORMULA_NAMES."""
        kind = self.inputs()[0].kind
        exact = self.formula.format(*operands, bits=kind.bits, mask=unsigned(kind, -1))
        if not self.wraps:
            return exact
        low, high = self.width.min, self.width.max
        wrapped = f"(exact - {low} & {high - low}) + {low}"
        return f"exact if {low} <= (exact := {exact}) <= {high} else {wrapped}"

    def compute(self, *values: int) -> int:
        """Return the value for constant inputs. Floats come and go as their bits."""
        kind, function = self.inputs()[0].kind, _function(self.expression("x", "y"))
        result = function(*(to_float(kind, value) if kind.is_float else value for value in values))
        return to_bits(self.kind, result) if self.kind.is_float else int(result)

    def simplify(self) -> Node:
        """Return the canonical form of a node that does not fold to a constant."""
        return self

    def canonical(self) -> Node:
        if self.kind.is_integer and self.stamp.low == self.stamp.high:
            return constant(self.kind, self.stamp.low)
        values = []
        for value in self.inputs():
            if not isinstance(value, ConstantNode):
                return self.simplify()
            values.append(value.value)
        return constant(self.kind, self.compute(*values)) if self.speculatable else self.simplify()


@cache
def _function(expression: str) -> Callable[..., float]:
    function: Callable[..., float] = eval(f"lambda x, y=None: {expression}", dict(FORMULA_NAMES))
    return function


@node
class UnaryNode(ArithmeticNode):
    x: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[self.x.kind]


@node
class BinaryNode(ArithmeticNode):
    x: Node
    y: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[self.x.kind]
