"""Implements fused multiply-add with its one rounding, which NumPy lacks.

Both widths round an intermediate sum to odd: the last bit then remembers whether anything was lost,
and the final rounding decides as it would on the exact value (Boldo and Melquiond's method).
"""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from graal_py_hsail.devices.simulator.contents import Value

_SPLITTER = 2.0**27 + 1
# Between these magnitudes no step of the f64 method overflows, or loses bits to underflow.
_TINY, _HUGE = 2.0**-900, 2.0**990


def fma(a: Value, b: Value, c: Value) -> Value:
    if a.itemsize == 4:  # The product of two floats is exact as a double.
        return np.float32(_add_to_odd(np.float64(a) * np.float64(b), np.float64(c)))
    product = a * b
    high, low = _two_sum(c, product)
    result = high + _add_to_odd(low, _product_error(a, b, product))
    size = abs(product)
    safe = (size > _TINY) & (abs(a) + abs(b) + abs(c) + size < _HUGE)
    if safe.all():
        return result
    finite_factors = np.isfinite(a) & np.isfinite(b)
    plain = ~finite_factors | (a == 0) | (b == 0)
    result = np.where(safe, result, np.where(plain, product + c, c))
    extreme = ~(safe | plain) & np.isfinite(c)
    operands = (np.broadcast_to(x, result.shape)[extreme].tolist() for x in (a, b, c))
    result[extreme] = list(map(_by_fractions, *operands))
    return result[()]


def _two_sum(a: Value, b: Value) -> tuple[Value, Value]:
    """Return the rounded sum and its exact error, by Knuth's method."""
    total = a + b
    share = total - a
    return total, (a - (total - share)) + (b - share)


def _product_error(a: Value, b: Value, product: Value) -> Value:
    """Return a product's exact error, by Dekker's method: halves of 26 bits multiply exactly."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(x: Value) -> tuple[Value, Value]:
    scaled = x * _SPLITTER
    high = scaled - (scaled - x)
    return high, x - high


def _add_to_odd(a: Value, b: Value) -> Value:
    total, error = _two_sum(a, b)
    inexact = abs(error) > 0  # Not so for the NaN that an infinite sum leaves.
    overshot = inexact & ((error < 0) != (total < 0))
    return ((total.view(np.int64) - overshot) | inexact).view(np.float64)


def _by_fractions(a: float, b: float, c: float) -> float:
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    try:
        return float(exact)
    except OverflowError:
        return math.inf if exact > 0 else -math.inf
