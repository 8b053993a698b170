"""Rounds in ways that Python lacks, for the compiler and the devices alike."""

from __future__ import annotations

import math
import struct


def align(size: int, alignment: int) -> int:
    """Round up to a multiple."""
    return size + -size % alignment


def round_to_odd(numerator: int, denominator: int = 1) -> float:
    """Return a double that rounds to the same 32-bit float as the exact ratio. It may overflow.

    The nearest double does not always: it may land on a tie between two floats.
    """
    nearest = numerator / denominator
    top, bottom = nearest.as_integer_ratio()
    excess = numerator * bottom - top * denominator
    if not excess or struct.pack(">d", nearest)[-1] & 1:
        return nearest
    return math.nextafter(nearest, math.inf if excess > 0 else -math.inf)
