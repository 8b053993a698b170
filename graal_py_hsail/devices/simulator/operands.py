"""Makes closures that read an instruction's operands."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from graal_py_hsail.asm.instructions import Segment, Type
from graal_py_hsail.asm.module import (
    Address,
    Function,
    Immediate,
    Instruction,
    Module,
    Operand,
    Register,
    in_segments,
)
from graal_py_hsail.devices.simulator.contents import Value, constant, dtype_of, reinterpret
from graal_py_hsail.devices.simulator.frame import SlotFrame
from graal_py_hsail.devices.simulator.lanes import Lanes
from graal_py_hsail.devices.simulator.layout import Layout, place

Reader = Callable[[Lanes], Value]
Step = Callable[[Lanes], None]


class Operands:
    """Resolves the registers and variables of one function."""

    def __init__(
        self, module: Module, layout: Layout, function: Function, frame: SlotFrame
    ) -> None:
        self.frame = frame
        self.private = place(in_segments(function.variables, Segment.PRIVATE), 0)
        self._frame_offsets = {variable.name: offset for variable, offset in self.private}
        visible = module.variables + function.parameters + function.variables
        self._addresses = {variable.name: layout.address(variable) for variable in visible}

    def slot(self, operand: Operand) -> int:
        assert isinstance(operand, Register)
        return self.frame.register(operand)

    def sources(self, instruction: Instruction, start: int) -> list[Reader]:
        pairs = zip(instruction.operands[start:], instruction.roles[start:], strict=True)
        return [self.source(operand, instruction.type_of(role)) for operand, role in pairs]

    def source(self, operand: Operand, type: Type) -> Reader:
        if isinstance(operand, Immediate):
            value = constant(operand.bits, type)
            return lambda lanes: value
        if type.size in (1, 2):
            read, narrow = self.source(operand, Type.S32), dtype_of(type).type
            return lambda lanes: narrow(read(lanes))
        slot, dtype, name = self.slot(operand), dtype_of(type), str(operand)

        def read_register(lanes: Lanes) -> Value:
            value = lanes.slots[slot]
            return value if value.dtype is dtype else reinterpret(value, dtype, name)

        return read_register

    def address(self, address: Address, segment: Segment) -> Reader:
        type = segment.address_type
        if address.variable in self._frame_offsets:
            start = self._frame_offsets[address.variable] + address.offset
            rest = self.displaced(address.register, start, type)
            return lambda lanes: rest(lanes) + np.uint32(lanes.batch.frame_base)
        base = self._addresses[address.variable] if address.variable else 0
        assert base is not None
        return self.displaced(address.register, base + address.offset, type)

    def displaced(self, register: Register | None, offset: int, type: Type) -> Reader:
        displacement = constant(offset % (1 << type.bits), type)
        if register is None:
            return lambda lanes: displacement
        read = self.source(register, type)
        return (lambda lanes: read(lanes) + displacement) if offset else read
