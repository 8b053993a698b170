"""Interleaves a kernel's private arrays: element i of every lane, then element i + 1.

Lanes that use the same index, as they do in a counted loop, then touch one vector. Small arrays lie
on the machine's stack. Large ones follow the thread's private memory, if the host leaves room.
"""

from __future__ import annotations

from llvmlite import ir

from graal_py.rounding import align
from graal_py_hsail.asm.instructions import Opcode, Role, Segment, Type
from graal_py_hsail.asm.module import Address, Function, Instruction, Variable, Vector
from graal_py_hsail.devices.llvm.building import I32, I64, VOID, allocate, displace, memory_type
from graal_py_hsail.devices.llvm.lanes.gang import Gang, either
from graal_py_hsail.devices.llvm.lanes.memory import LaneMemory
from graal_py_hsail.devices.llvm.lanes.storage import LaneStorage
from graal_py_hsail.devices.llvm.steps import StepEmitter
from graal_py_hsail.devices.ssa.form import SSAFunction, Step, Value

_MAX_ON_STACK = 1 << 12  # Bytes for each lane.
_CACHE_LINE = 64


def can_interleave(kernel: SSAFunction, has_room: bool = False) -> bool:
    """Tell whether each private access takes one whole element of an array that it names."""
    arrays = {variable.name: variable for variable in _arrays(kernel.function)}

    def takes_element(step: Step) -> bool:
        match step.statement:
            case Instruction(Opcode.LD | Opcode.ST, Type() as type, (value, Address(str(name)))):
                fits = (
                    name in arrays and type.size == arrays[name].type.size == step.statement.align
                )
                return fits and not isinstance(value, Vector)
        return False

    return (has_room or not interleaved_size(kernel.function, 1)) and all(
        takes_element(step) for step in kernel.steps() if step.segment is Segment.PRIVATE
    )


def interleaved_size(kernel: Function, lanes: int) -> int:
    """Give the bytes that a gang needs after the thread's private memory, which has no stack."""
    sizes = [array.size for array in _arrays(kernel)]
    if sum(sizes) <= _MAX_ON_STACK:
        return 0
    return _CACHE_LINE + sum(align(size * lanes, _CACHE_LINE) for size in sizes)


def _arrays(kernel: Function) -> list[Variable]:
    return [variable for variable in kernel.variables if variable.segment is Segment.PRIVATE]


class PrivateArrays:
    """Places and accesses the private arrays of one widened function."""

    def __init__(
        self, scalar: StepEmitter, gang: Gang, memory: LaneMemory, values: LaneStorage
    ) -> None:
        b, kernel = scalar.b, scalar.function
        self._b, self._gang, self._memory, self._values = b, gang, memory, values
        self._arrays: dict[str | None, ir.Value] = {}
        self._are_large = interleaved_size(kernel, gang.lanes) > 0
        end = scalar.translation.layout.stack_start
        for array in _arrays(kernel):
            start, size = align(end, _CACHE_LINE), array.size * gang.lanes
            if self._are_large:
                self._arrays[array.name] = displace(b, scalar.work_item.private, start)
            else:
                self._arrays[array.name] = allocate(b, size, _CACHE_LINE)
            end = start + size

    def access(
        self, instruction: Instruction, offset: Value | None, mask: ir.Value, data: ir.Value | None
    ) -> ir.Value:
        """Store `data`, or without it load. `offset` is in the address's register."""
        b, gang, type = self._b, self._gang, instruction.type_of(Role.DEST)
        address = instruction.operands[1]
        assert isinstance(address, Address)
        array, lanes = self._arrays[address.variable], I32(gang.lanes)

        def in_one_row(row: ir.Value) -> ir.Value:
            pointer = displace(b, array, b.mul(b.add(row, I32(address.offset)), lanes))
            old = b.load(pointer, align=type.size, typ=gang.vector_of(memory_type(type)))
            if data and self._are_large and not gang.processor.has_mask_registers:
                # Or LLVM would make a masked store, which is slow and delays the next load.
                b.asm(ir.FunctionType(VOID, []), "", "~{memory}", [], side_effect=True)
            return b.store(gang.blend(b, mask, data, old), pointer, type.size) if data else old

        def scattered() -> ir.Value:
            starts = b.mul(b.add(rows, gang.splat(b, I32(address.offset))), gang.splat(b, lanes))
            at = b.add(starts, gang.progression(b, I32(0), type.size))
            return self._memory.scattered(b, type, b.ptrtoint(array, I64), at, mask, data)

        if not offset or self._values.is_uniform(offset):
            return in_one_row(self._values.integer(offset) if offset else I32(0))
        # Lanes that count along on their own mostly agree all the same.
        rows = self._values.integer_vector(offset)
        first = b.extract_element(rows, gang.lowest(b, mask))
        others = gang.where(b, b.icmp_unsigned("!=", rows, gang.splat(b, first)), mask)
        return either(b, b.not_(gang.any(b, others)), lambda: in_one_row(first), scattered)
