"""Emits the accesses of a full gang whose elements are evenly spaced, as in an array of records."""

from __future__ import annotations

from llvmlite import ir

from graal_py_hsail.asm.instructions import Type
from graal_py_hsail.devices.llvm.building import I32, displace, memory_type
from graal_py_hsail.devices.llvm.lanes.gang import Gang

_MOST_SKIPPED = 4  # Up to this many elements apart, loading the gaps too is quicker.


def access_spaced(
    b: ir.IRBuilder, gang: Gang, type: Type, first: ir.Value, spacing: int, data: ir.Value | None
) -> ir.Value:
    """Store `data`, or without it load. `spacing` is in bytes."""
    element, (step, odd) = memory_type(type), divmod(spacing, type.size)
    if not data and not odd and step <= _MOST_SKIPPED:
        span = b.load(first, align=1, typ=ir.VectorType(element, (gang.lanes - 1) * step + 1))
        picks = gang.vector_of(I32)([lane * step for lane in range(gang.lanes)])
        return b.shuffle_vector(span, span, picks)
    result = gang.vector_of(element)(None)
    for lane in range(gang.lanes):
        pointer = displace(b, first, lane * spacing)
        if data:
            result = b.store(b.extract_element(data, I32(lane)), pointer, 1)
        else:
            result = b.insert_element(result, b.load(pointer, align=1, typ=element), I32(lane))
    return result
