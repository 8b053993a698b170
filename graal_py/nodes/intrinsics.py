"""Defines the node for library routines that a machine does in an instruction or a few."""

from __future__ import annotations

import math
from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from graal_py.graph.node import Node, PureNode, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp
from graal_py.meta import arithmetic
from graal_py.meta.arithmetic import to_bits, to_float, unsigned
from graal_py.meta.kinds import DOUBLE, INT, JavaKind
from graal_py.nodes.values import ArithmeticNode


class Intrinsic(Enum):
    """An intrinsic means what the method of its name in Math, Integer or Long means."""

    ABS = auto()
    MIN = auto()
    MAX = auto()
    SQRT = auto()
    FLOOR = auto()
    CEIL = auto()
    RINT = auto()
    FMA = auto()
    COPY_SIGN = auto()
    MULTIPLY_HIGH = auto()
    UNSIGNED_MULTIPLY_HIGH = auto()
    REVERSE = auto()
    BIT_COUNT = auto()
    LEADING_ZEROS = auto()
    TRAILING_ZEROS = auto()


BIT_COUNTS = (Intrinsic.BIT_COUNT, Intrinsic.LEADING_ZEROS, Intrinsic.TRAILING_ZEROS)

_ON_FLOATS: dict[Intrinsic, Callable[..., float]] = {
    Intrinsic.ABS: abs,
    Intrinsic.MIN: arithmetic.minimum,
    Intrinsic.MAX: arithmetic.maximum,
    Intrinsic.SQRT: arithmetic.square_root,
    Intrinsic.FLOOR: partial(arithmetic.round_with, math.floor),
    Intrinsic.CEIL: partial(arithmetic.round_with, math.ceil),
    Intrinsic.RINT: partial(arithmetic.round_with, round),
    Intrinsic.COPY_SIGN: math.copysign,
}
_ON_INTEGERS: dict[Intrinsic, Callable[..., int]] = {
    Intrinsic.ABS: lambda kind, x: abs(x),
    Intrinsic.MIN: lambda kind, x, y: min(x, y),
    Intrinsic.MAX: lambda kind, x, y: max(x, y),
    Intrinsic.MULTIPLY_HIGH: lambda kind, x, y: x * y >> kind.bits,
    Intrinsic.UNSIGNED_MULTIPLY_HIGH: lambda k, x, y: unsigned(k, x) * unsigned(k, y) >> k.bits,
    Intrinsic.REVERSE: lambda kind, x: int(f"{unsigned(kind, x):0{kind.bits}b}"[::-1], 2),
    Intrinsic.BIT_COUNT: lambda kind, x: unsigned(kind, x).bit_count(),
    Intrinsic.LEADING_ZEROS: lambda kind, x: kind.bits - unsigned(kind, x).bit_length(),
    Intrinsic.TRAILING_ZEROS: lambda kind, x: unsigned(kind, ~x & x - 1).bit_count(),
}


@node
class IntrinsicNode(ArithmeticNode):
    operation: Intrinsic
    arguments: list[Node]

    @property
    def operand_kind(self) -> JavaKind:
        return self.arguments[0].kind

    def infer_stamp(self) -> Stamp:
        kind = self.operand_kind
        if self.operation in BIT_COUNTS:
            return Stamp(INT, 0, kind.bits)
        if kind.is_integer and self.operation in (Intrinsic.MIN, Intrinsic.MAX):
            pick = min if self.operation is Intrinsic.MIN else max
            x, y = (argument.stamp for argument in self.arguments)
            return Stamp(kind, pick(x.low, y.low), pick(x.high, y.high))
        return UNRESTRICTED[kind]

    def compute(self, *values: int) -> int:
        kind = self.operand_kind
        if kind.is_integer:
            return self.kind.wrap(_ON_INTEGERS[self.operation](kind, *values))
        floats = [to_float(kind, value) for value in values]
        if self.operation is Intrinsic.FMA:
            return to_bits(kind, arithmetic.fused_multiply_add(kind)(*floats))
        return to_bits(kind, _ON_FLOATS[self.operation](*floats))


@node
class ImportedMathNode(PureNode):
    """Calls a function of doubles that the host supplies when it loads the module."""

    symbol: str
    arguments: list[Node]

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[DOUBLE]
