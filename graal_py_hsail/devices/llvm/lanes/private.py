"""Interleaves a kernel's private arrays: element i of every lane, then element i + 1.

Lanes that use the same index, as they do in a counted loop, then touch one vector.
"""

from __future__ import annotations

from llvmlite import ir

from graal_py_hsail.asm.instructions import Opcode, Role, Segment, Type
from graal_py_hsail.asm.module import Address, Function, Instruction, Vector
from graal_py_hsail.devices.llvm.building import I32, I64, allocate, displace, memory_type
from graal_py_hsail.devices.llvm.lanes.gang import Gang
from graal_py_hsail.devices.llvm.lanes.memory import LaneMemory
from graal_py_hsail.devices.llvm.lanes.storage import LaneStorage
from graal_py_hsail.devices.ssa.form import SSAFunction, Step, Value

_MAX_BYTES = 1 << 12  # For each lane. They are on the machine's stack.
_CACHE_LINE = 64


def can_interleave(kernel: SSAFunction) -> bool:
    """Tell whether each private access takes one whole element of an array that it names."""
    arrays = {v.name: v for v in kernel.function.variables if v.segment is Segment.PRIVATE}

    def takes_element(step: Step) -> bool:
        match step.statement:
            case Instruction(Opcode.LD | Opcode.ST, Type() as type, (value, Address(str(name)))):
                fits = (
                    name in arrays and type.size == arrays[name].type.size == step.statement.align
                )
                return fits and not isinstance(value, Vector)
        return False

    return sum(array.size for array in arrays.values()) <= _MAX_BYTES and all(
        takes_element(step) for step in kernel.steps() if step.segment is Segment.PRIVATE
    )


class PrivateArrays:
    def __init__(
        self, b: ir.IRBuilder, kernel: Function, gang: Gang, memory: LaneMemory, values: LaneStorage
    ) -> None:
        self._b, self._gang, self._memory, self._values = b, gang, memory, values
        self._arrays: dict[str | None, ir.Value] = {
            variable.name: allocate(b, variable.size * gang.lanes, _CACHE_LINE)
            for variable in kernel.variables
            if variable.segment is Segment.PRIVATE
        }

    def access(
        self, instruction: Instruction, offset: Value | None, mask: ir.Value, data: ir.Value | None
    ) -> ir.Value:
        """Store `data`, or without it load. `offset` is in the address's register."""
        b, gang, type = self._b, self._gang, instruction.type_of(Role.DEST)
        address = instruction.operands[1]
        assert isinstance(address, Address)
        array, lanes = self._arrays[address.variable], I32(gang.lanes)
        if offset and not self._values.is_uniform(offset):
            rows = b.add(self._values.integer_vector(offset), gang.splat(b, I32(address.offset)))
            at = b.add(b.mul(rows, gang.splat(b, lanes)), gang.progression(b, I32(0), type.size))
            return self._memory.scattered(b, type, b.ptrtoint(array, I64), at, mask, data)
        row = b.add(self._values.integer(offset) if offset else I32(0), I32(address.offset))
        pointer = displace(b, array, b.mul(row, lanes))
        old = b.load(pointer, align=type.size, typ=gang.vector_of(memory_type(type)))
        return b.store(gang.blend(b, mask, data, old), pointer, type.size) if data else old
