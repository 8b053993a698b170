"""Emits ballots and shuffles for a gang that is a whole wavefront."""

from __future__ import annotations

from llvmlite import ir

from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.devices.llvm.building import I32, I64
from graal_py_hsail.devices.llvm.lanes.gang import Gang
from graal_py_hsail.devices.llvm.lanes.storage import LaneStorage
from graal_py_hsail.devices.ssa.form import Step


def exchange(
    b: ir.IRBuilder, gang: Gang, values: LaneStorage, step: Step, mask: ir.Value
) -> list[ir.Value]:
    """Give the results of `activelanemask` or `activelanepermute`."""
    sources = [*map(values.integer_vector, step.sources)]
    if step.opcode is Opcode.ACTIVELANEMASK:
        votes = b.zext(gang.where(b, sources[0], mask), I64)
        return [votes, *(I64(0) for _ in step.results[1:])]
    given, lanes, identity, uses_identity = sources
    lanes, found = b.and_(lanes, gang.splat(b, I32(gang.lanes - 1))), given.type(None)
    for lane in map(I32, range(gang.lanes)):
        value = b.extract_element(given, b.extract_element(lanes, lane))
        found = b.insert_element(found, value, lane)
    return [b.select(uses_identity, identity, found)]
