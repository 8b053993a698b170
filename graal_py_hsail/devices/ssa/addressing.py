"""Finds how a kernel makes its addresses: rows and columns from ids, and elements from indices."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from graal_py_hsail.asm.instructions import Opcode, Type
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.ssa.form import Step, Value
from graal_py_hsail.devices.ssa.regions import Region

LONGEST_ROW = 1 << 30


def divisor_of_id(step: Step, in_group: bool = False) -> int | None:
    """Give the constant, if the step is the quotient or remainder of the work-item's id by it."""
    match step.sources:
        case [id, Value(bits=int(bits))] if _is_id(id, in_group) and 0 < bits < LONGEST_ROW:
            if step.opcode in (Opcode.DIV, Opcode.REM):
                return bits
            if step.opcode is Opcode.SHR and bits < 30:
                return 1 << bits
            if step.opcode is Opcode.AND and not bits & bits + 1:
                return bits + 1
    return None


def _is_id(value: Value, in_group: bool) -> bool:
    """Tell whether a value is the work-item's id, in a grid of one dimension or a group's row."""
    match value.step:
        case Step(opcode=Opcode.WORKITEMABSID, sources=[Value(bits=0)]):
            return not in_group
        case Step(opcode=Opcode.WORKITEMFLATABSID):
            return not in_group
        case Step(opcode=Opcode.WORKITEMID, sources=[Value(bits=0)]):
            return in_group
    return False


def addresses(regions: Sequence[Region]) -> Iterator[tuple[Step, Value]]:
    """Yield each step outside the guards that has a value in its address, with that value."""
    for region in regions:
        for step in region.body:
            if isinstance(step, Step) and step.address:
                yield step, step.address


@dataclass(frozen=True)
class Indexing:
    """Writes an address as `index * scale`, plus terms that are the same in all lanes."""

    terms: list[tuple[Value, int]]  # Each with its factor.
    index: Value
    scale: int
    signed: bool = False  # How an index of 32 bits is extended.


def split_address(address: Value, is_uniform: Callable[[Value], bool]) -> Indexing:
    """Undo the arithmetic of an address, as far back as the extension of a 32-bit index."""
    terms: list[tuple[Value, int]] = []
    scale = 1
    while (step := address.step) and isinstance(instruction := step.statement, Instruction):
        if instruction.type not in (Type.U64, Type.S64):
            break
        sources = list(step.sources)
        if instruction.opcode in (Opcode.ADD, Opcode.MUL, Opcode.MAD):
            sources[:2] = sorted(sources[:2], key=is_uniform)
        match instruction.opcode, sources:
            case Opcode.CVT, [index] if instruction.source_type in (Type.U32, Type.S32):
                return Indexing(terms, index, scale, instruction.source_type is Type.S32)
            case Opcode.ADD, [x, y] if is_uniform(y):
                address, factor = x, 1
                terms.append((y, scale))
            case Opcode.MAD, [x, Value(bits=int(factor)), y] if is_uniform(y):
                address = x
                terms.append((y, scale))
            case Opcode.MUL, [x, Value(bits=int(factor))]:
                address = x
            case Opcode.SHL, [x, Value(bits=int(count))]:
                address, factor = x, 1 << count % 64
            case _:
                break
        scale = scale * factor % (1 << 64)
    return Indexing(terms, address, scale)
