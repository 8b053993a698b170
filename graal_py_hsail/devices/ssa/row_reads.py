"""Finds the loads by which each lane walks along a row of its own, all in step.

A gather takes one element from each row. Reading a piece of each row at once, and transposing the
pieces, serves many iterations for little more than that.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from graal_py.graph.cfg import Loop
from graal_py_hsail.asm.instructions import Opcode, Segment, Type
from graal_py_hsail.asm.module import Address, Instruction
from graal_py_hsail.devices.ssa.divergence import Divergence
from graal_py_hsail.devices.ssa.form import SSABlock, Step, Value
from graal_py_hsail.devices.ssa.invariants import LoopInvariants
from graal_py_hsail.devices.ssa.regions import Region

_NEAREST_ROWS = 64  # Bytes. Lanes that are closer share their loads in other ways.


class RowRead(NamedTuple):
    """Says that a load moves on by one element as `counter` grows by one, unless `subscript` wraps.

    The counter is the same in all lanes. Neither the rest of the address nor the memory changes
    within the loop `scope`.
    """

    counter: Value
    subscript: Value
    scope: Loop[SSABlock]


def find_row_reads(regions: Sequence[Region], facts: Divergence) -> dict[Step, RowRead]:
    """Find the loads of global memory that walk along rows which lie far apart."""
    found: dict[Step, RowRead] = {}
    for latch in (region for region in regions if region.is_latch and region.loop):
        (back,) = latch.edges
        counters = [
            phi
            for phi, following in zip(back.target.phis, back.arguments, strict=True)
            if facts.is_uniform(phi) and _is_increment(following, phi)
        ]
        steps = (s for r in regions if r.loop is latch.loop for s in r.body if isinstance(s, Step))
        for step in steps if counters else ():
            if _gathers(step, facts) and (read := _follow(regions, step, counters)):
                found[step] = read
    return found


def _is_increment(value: Value, of: Value) -> bool:
    match value.step:
        case Step(Instruction(Opcode.ADD, Type.S32 | Type.U32), [x, Value(bits=1)]):
            return x is of
    return False


def _gathers(step: Step, facts: Divergence) -> bool:
    match step:
        case Step(Instruction(Opcode.LD, operands=[_, Address(None)]), address=Value() as address):
            stride = facts.shape(address).stride
            is_plain = step.segment is Segment.GLOBAL and len(step.results) == 1
            return is_plain and (stride is None or stride >= _NEAREST_ROWS)
    return False


def _follow(regions: Sequence[Region], load: Step, counters: list[Value]) -> RowRead | None:
    """Follow the one operand that changes from an address back to a counter."""
    loop, value, scale, index, terms = load.results[0].loop, load.address, 1, None, list[Value]()
    assert loop and value and isinstance(load.statement, Instruction) and load.statement.type
    invariants, size = LoopInvariants(regions, loop), load.statement.type.size
    while (step := value.step) and isinstance(instruction := step.statement, Instruction):
        if instruction.type not in ((Type.S32, Type.U32) if index else (Type.S64, Type.U64)):
            return None
        moving = [source for source in step.sources if source not in invariants]
        match instruction.opcode, step.sources, moving:
            case Opcode.CVT, _, [x] if instruction.source_type in (Type.S32, Type.U32):
                index = x
            case Opcode.ADD, _, [x]:
                pass
            case Opcode.MAD, [_, _, addend], [x] if x is addend:
                pass
            case Opcode.MAD, [first, Value(bits=int(factor)), _], [x] if x is first and not index:
                scale *= factor
            case Opcode.SHL, [_, Value(bits=int(count))], [x] if not index:
                scale <<= count % 64
            case _:
                return None
        terms += [source for source in step.sources if source is not x]
        value = x
    if not index or value not in counters or scale != size or size < Type.U32.size:
        return None
    scope = None
    while loop and (around := LoopInvariants(regions, loop)).repeats(load):
        if not all(term in around for term in terms):
            break
        scope, loop = loop, loop.parent
    return RowRead(value, index, scope) if scope else None
