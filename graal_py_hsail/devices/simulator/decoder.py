"""Turns an instruction into a step: a closure that runs it for a set of lanes."""

from __future__ import annotations

from collections.abc import Callable

from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.asm.module import Address, Call, Immediate, Instruction, Register
from graal_py_hsail.devices.simulator.accesses import decode_atomic, decode_load, decode_store
from graal_py_hsail.devices.simulator.arithmetic import SIMULATE, operation_of
from graal_py_hsail.devices.simulator.contents import Value, dtype_of
from graal_py_hsail.devices.simulator.cross_lane import decode_mask, decode_permute
from graal_py_hsail.devices.simulator.lanes import Lanes
from graal_py_hsail.devices.simulator.operands import Operands, Reader, Step
from graal_py_hsail.devices.simulator.positions import Positions


def _decode_arithmetic(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    result, operation = operands.slot(instruction.operands[0]), operation_of(instruction)
    match operands.sources(instruction, 1):
        case [x]:

            def step(lanes: Lanes) -> None:
                lanes.slots[result] = operation(x(lanes))

        case [x, y]:

            def step(lanes: Lanes) -> None:
                lanes.slots[result] = operation(x(lanes), y(lanes))

        case [x, y, z]:

            def step(lanes: Lanes) -> None:
                lanes.slots[result] = operation(x(lanes), y(lanes), z(lanes))

    return step


def _assignment(operands: Operands, instruction: Instruction, read: Reader) -> Step:
    result = operands.slot(instruction.operands[0])

    def assign(lanes: Lanes) -> None:
        lanes.slots[result] = read(lanes)

    return assign


def _decode_move(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    target, source = instruction.operands
    if not isinstance(source, Register):
        return _assignment(operands, instruction, *operands.sources(instruction, 1))
    result, slot = operands.slot(target), operands.slot(source)

    def move(lanes: Lanes) -> None:
        # The value keeps its dtype, which its next reader likely wants.
        value = lanes.slots[result] = lanes.slots[slot]
        if value.dtype is None:
            raise value.fault(str(source))

    return move


def _decode_address(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    address = instruction.operands[1]
    assert isinstance(address, Address)
    return _assignment(operands, instruction, operands.address(address, instruction.segment))


# Each takes the places of some work-items and, if the instruction names one, a dimension.
_QUERIES: dict[Opcode, Callable[..., Value]] = {
    Opcode.WORKITEMABSID: Positions.absolute_id,
    Opcode.WORKITEMID: Positions.local_id,
    Opcode.WORKGROUPID: Positions.group_id,
    Opcode.WORKGROUPSIZE: lambda positions, places, d: positions.group[d],
    Opcode.CURRENTWORKGROUPSIZE: Positions.current_group,
    Opcode.GRIDSIZE: lambda positions, places, d: positions.size[d],
    Opcode.GRIDGROUPS: lambda positions, places, d: positions.group_counts[d],
    Opcode.WORKITEMFLATABSID: Positions.flat_id,
    Opcode.WORKITEMFLATID: lambda positions, places: places % positions.group_volume,
    Opcode.CURRENTWORKITEMFLATID: Positions.current_flat_id,
    Opcode.LANEID: Positions.lane_id,
    Opcode.DIM: lambda positions, places: positions.rank,
}


def _decode_query(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    assert instruction.type
    number, answer = dtype_of(instruction.type).type, _QUERIES[instruction.opcode]
    dimension = [operand.bits for operand in instruction.operands if isinstance(operand, Immediate)]

    def read(lanes: Lanes) -> Value:
        return number(answer(lanes.batch.positions, lanes.ids, *dimension))

    return _assignment(operands, instruction, read)


def _decode_barrier(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    return lambda lanes: lanes.batch.meetings.check(Opcode.BARRIER, lanes.work_items)


def _decode_nothing(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    return lambda lanes: None


# Everything but the branches. `call` is the argument block that the instruction stands in.
DECODERS: dict[Opcode, Callable[[Operands, Instruction, Call | None], Step]] = {
    **dict.fromkeys((*SIMULATE, Opcode.CMP, Opcode.CVT), _decode_arithmetic),
    **dict.fromkeys(_QUERIES, _decode_query),
    Opcode.MOV: _decode_move,
    Opcode.LD: decode_load,
    Opcode.ST: decode_store,
    Opcode.LDA: _decode_address,
    Opcode.ATOMIC: decode_atomic,
    Opcode.ATOMICNORET: decode_atomic,
    Opcode.MEMFENCE: _decode_nothing,  # Every access takes effect at once.
    Opcode.BARRIER: _decode_barrier,
    Opcode.ACTIVELANEMASK: decode_mask,
    Opcode.ACTIVELANEPERMUTE: decode_permute,
    Opcode.NOP: _decode_nothing,
}
