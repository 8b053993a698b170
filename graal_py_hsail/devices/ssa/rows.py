"""Finds the rows of a kernel that works on a matrix, so that no gang need straddle two."""

from __future__ import annotations

from collections.abc import Sequence

from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.devices.ssa.regions import Region, Step, Value

_FEWEST_GANGS = 4  # In a row whose last gang is not full.


def row_length(regions: Sequence[Region], lanes: int) -> int | None:
    for region in regions:
        for step in region.steps():
            length = divisor_of_id(step)
            if length and (length % lanes == 0 or length > _FEWEST_GANGS * lanes):
                return length
    return None


def divisor_of_id(step: Step) -> int | None:
    """The constant, if the step takes the quotient or the remainder of the work-item's id by it."""
    match step.sources:
        case [Value(step=Step(opcode=Opcode.WORKITEMABSID) as id), Value(bits=int(bits))] if (
            id.sources[0].bits == 0 and 0 < bits < 1 << 30
        ):
            if step.opcode in (Opcode.DIV, Opcode.REM):
                return bits
            if step.opcode is Opcode.SHR and bits < 30:
                return 1 << bits
            if step.opcode is Opcode.AND and not bits & bits + 1:
                return bits + 1
    return None
