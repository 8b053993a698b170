"""Java's arithmetic, where it differs from Python's. Floats are held as bits."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable

from graal_py.meta.kinds import FLOAT, JavaKind

_FLOAT, _INT, _DOUBLE, _LONG = (struct.Struct(f"<{letter}") for letter in "fIdQ")


def unsigned(kind: JavaKind, value: int) -> int:
    return value & (1 << kind.bits) - 1


def divide(x: int, y: int) -> int:
    """Rounds toward zero."""
    return x // y if (x < 0) == (y < 0) else -(-x // y)


def to_float(kind: JavaKind, bits: int) -> float:
    if kind is FLOAT:
        return float(_FLOAT.unpack(_INT.pack(bits))[0])
    return float(_DOUBLE.unpack(_LONG.pack(bits))[0])


def to_bits(kind: JavaKind, value: float) -> int:
    """Rounds to nearest.

    A double has over twice a float's precision, so a float sum, product, quotient or square root
    that is computed as a double and rounded here is correctly rounded.
    """
    if kind is not FLOAT:
        return int(_LONG.unpack(_DOUBLE.pack(value))[0])
    try:
        return int(_INT.unpack(_FLOAT.pack(value))[0])
    except OverflowError:
        return to_bits(kind, math.copysign(math.inf, value))


def round_exact(kind: JavaKind, numerator: int, denominator: int = 1) -> int:
    """The nearest float or double to a rational number, rounded once."""
    try:
        nearest = numerator / denominator
    except OverflowError:
        return to_bits(kind, math.inf if numerator > 0 else -math.inf)
    if kind is FLOAT and not _LONG.unpack(_DOUBLE.pack(nearest))[0] & 1:
        # Rounding to odd keeps the second rounding from meeting a tie that the first one made.
        top, bottom = nearest.as_integer_ratio()
        if excess := numerator * bottom - top * denominator:
            nearest = math.nextafter(nearest, math.inf if excess > 0 else -math.inf)
    return to_bits(kind, nearest)


def float_to_integer(kind: JavaKind, value: float) -> int:
    return 0 if math.isnan(value) else int(max(kind.min, min(value, kind.max)))


def float_divide(x: float, y: float) -> float:
    return x / y if y else x * math.copysign(math.inf, y)


def square_root(x: float) -> float:
    return math.nan if x < 0 else math.sqrt(x)


def minimum(x: float, y: float) -> float:
    if math.isnan(x) or math.isnan(y):
        return math.nan
    return min(x, y, key=lambda value: (value, math.copysign(1, value)))


def maximum(x: float, y: float) -> float:
    return -minimum(-x, -y)


def round_with(rounding: Callable[[float], int], x: float) -> float:
    return math.copysign(rounding(x), x) if math.isfinite(x) else x


def fused_multiply_add(kind: JavaKind, x: float, y: float, z: float) -> int:
    if not (math.isfinite(x) and math.isfinite(y)):
        return to_bits(kind, x * y + z)
    if not math.isfinite(z):
        return to_bits(kind, z)
    (a, b), (c, d), (e, f) = x.as_integer_ratio(), y.as_integer_ratio(), z.as_integer_ratio()
    numerator = a * c * f + e * b * d
    return round_exact(kind, numerator, b * d * f) if numerator else to_bits(kind, x * y + z)
