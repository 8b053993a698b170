"""Implements Java's arithmetic, where it differs from Python's. Floats are held as bits."""

from __future__ import annotations

import ctypes
import math
import struct
from collections.abc import Callable
from functools import cache

from graal_py.meta.kinds import FLOAT, JavaKind
from graal_py.rounding import round_to_odd

_FLOAT, _INT, _DOUBLE, _LONG = (struct.Struct(f"<{letter}") for letter in "fIdQ")


def unsigned(kind: JavaKind, value: int) -> int:
    return value & (1 << kind.bits) - 1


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


def integer_to_bits(kind: JavaKind, value: int) -> int:
    """Return the bits of the float or double that is nearest to an integer, rounded once."""
    try:
        return to_bits(kind, round_to_odd(value) if kind is FLOAT else float(value))
    except OverflowError:
        return to_bits(kind, math.inf if value > 0 else -math.inf)


def float_to_integer(kind: JavaKind, value: float) -> int:
    return 0 if math.isnan(value) else int(max(kind.min, min(value, kind.max)))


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


@cache
def fused_multiply_add(kind: JavaKind) -> Callable[[float, float, float], float]:
    """Return the C library's `fma`, since Python has none before 3.13, and none for floats."""
    name, real = ("fmaf", ctypes.c_float) if kind is FLOAT else ("fma", ctypes.c_double)
    return ctypes.PYFUNCTYPE(real, real, real, real)((name, ctypes.CDLL(None)))
