"""Settles a check of evenly spaced indices against one limit by its first and last lanes."""

from __future__ import annotations

from llvmlite import ir

from graal_py_hsail.asm.instructions import Comparison, Type
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.llvm.building import I1, I32
from graal_py_hsail.devices.llvm.lanes.gang import Gang
from graal_py_hsail.devices.llvm.lanes.storage import LaneStorage
from graal_py_hsail.devices.llvm.operations import compute
from graal_py_hsail.devices.ssa.regions import Guard

_ORDERS = (Comparison.LT, Comparison.LE, Comparison.GT, Comparison.GE)


def all_pass(b: ir.IRBuilder, gang: Gang, values: LaneStorage, guard: Guard) -> ir.Value | None:
    """Emit a scalar test that implies that no lane fails the guard, if there is one."""
    step = guard.selector.step
    if not step or not isinstance(check := step.statement, Instruction) or len(guard.cases) > 1:
        return None
    if check.comparison not in _ORDERS or check.type is not Type.B1:
        return None
    limit, index = sorted(step.sources, key=lambda source: not values.is_uniform(source))
    stride, exact = values.shape(index)
    if not (exact and stride and values.is_uniform(limit)):
        return None
    if check.source_type not in (Type.S32, Type.U32):
        return None
    first = values.integer(index)
    passes = gang.stays_positive(b, first, stride)
    for end in (first, b.add(first, I32((gang.lanes - 1) * stride % (1 << 32)))):
        outcome = compute(b, check, [end if s is index else values[s] for s in step.sources])
        passes = b.and_(passes, b.icmp_unsigned("!=", outcome, I1(guard.cases[0])))
    return passes
