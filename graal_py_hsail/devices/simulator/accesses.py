"""Decodes loads, stores and atomics."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from graal_py_hsail.asm.instructions import AtomicOperation, Opcode, Type
from graal_py_hsail.asm.module import Address, Call, Instruction
from graal_py_hsail.devices.simulator import atomics
from graal_py_hsail.devices.simulator.contents import (
    Patchwork,
    Value,
    dtype_of,
    of_lane,
    reinterpret,
    widen,
)
from graal_py_hsail.devices.simulator.faults import Fault, first_lane, forbid
from graal_py_hsail.devices.simulator.frame import SLOT_SEGMENTS, Cell, Element, covers, elements
from graal_py_hsail.devices.simulator.lanes import Lanes
from graal_py_hsail.devices.simulator.memory import Access, Selection, check_alignment
from graal_py_hsail.devices.simulator.operands import Operands, Reader, Step

Writer = Callable[[Lanes, Value], None]


def decode_load(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    parts = elements(instruction)
    slots = [operands.slot(element.operand) for element in parts]
    loads = [_place(operands, instruction, element, call).reader() for element in parts]
    if instruction.type and instruction.type.size < 4:
        loads = [_widening(load) for load in loads]
    if len(parts) == 1:
        (slot,), (load,) = slots, loads

        def load_one(lanes: Lanes) -> None:
            lanes.slots[slot] = load(lanes)

        return load_one

    def load_vector(lanes: Lanes) -> None:
        values = [load(lanes) for load in loads]  # First, as one may replace the address.
        for slot, value in zip(slots, values, strict=True):
            lanes.slots[slot] = value

    return load_vector


def _widening(load: Reader) -> Reader:
    return lambda lanes: widen(load(lanes))


def decode_store(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    assert instruction.type
    stores = [
        (
            _place(operands, instruction, element, call).writer(),
            operands.source(element.operand, instruction.type),
        )
        for element in elements(instruction)
    ]

    def store(lanes: Lanes) -> None:
        for write, read in stores:
            write(lanes, read(lanes))

    return store


def decode_atomic(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    operation, type, segment = instruction.atomic, instruction.type, instruction.segment
    assert operation and type
    if operation is AtomicOperation.LD:
        return decode_load(operands, replace(instruction, opcode=Opcode.LD, align=type.size), call)
    if operation is AtomicOperation.ST:
        turned = instruction.operands[::-1]
        store = replace(instruction, opcode=Opcode.ST, operands=turned, align=type.size)
        return decode_store(operands, store, call)
    results = [operands.slot(register) for register in instruction.written]
    address = instruction.operands[len(results)]
    assert isinstance(address, Address)
    read_address = operands.address(address, segment)
    readers = operands.sources(instruction, len(results) + 1)
    access = Access("atomic update", dtype_of(type), type.size, writes=True)

    def atomic(lanes: Lanes) -> None:
        count = len(lanes.work_items)
        sources = [np.full(count, read(lanes)) for read in readers]

        def update(memory: Value, index: Value, chosen: Selection) -> Value:
            return atomics.apply(operation, memory, index, *(source[chosen] for source in sources))

        space = lanes.batch.spaces[segment]
        found = space.update(access, read_address(lanes), lanes.work_items, update)
        for slot in results:
            lanes.slots[slot] = found if count > 1 else found[0]

    return atomic


def _place(
    operands: Operands, instruction: Instruction, element: Element, call: Call | None
) -> _InMemory | _InSlot:
    address = instruction.operands[1]
    assert isinstance(address, Address) and instruction.type
    # The alignment is a promise about the first element.
    align = instruction.align if element.extent.start == address.offset else 1
    writes = instruction.opcode is Opcode.ST
    access = Access("store" if writes else "load", dtype_of(instruction.type), align, writes)
    if instruction.segment not in SLOT_SEGMENTS:
        own = replace(address, offset=element.extent.start)
        return _InMemory(access, instruction, operands.address(own, instruction.segment))
    cell = operands.frame.cell(address, element, call)
    aligned = (cell.variable.alignment + element.extent.start) % align == 0
    offset = operands.displaced(address.register, element.extent.start, Type.U32)
    return _InSlot(access, cell, offset, is_move=aligned and covers(address, element, cell))


class _InMemory:
    def __init__(self, access: Access, instruction: Instruction, address: Reader) -> None:
        self._parts = access, instruction.segment, address

    def reader(self) -> Reader:
        access, segment, address = self._parts
        return lambda lanes: lanes.batch.spaces[segment].load(
            access, address(lanes), lanes.work_items
        )

    def writer(self) -> Writer:
        access, segment, address = self._parts
        return lambda lanes, value: lanes.batch.spaces[segment].store(
            access, address(lanes), lanes.work_items, value
        )


class _InSlot:
    """Stands for part of a spill or arg variable. Most accesses cover their cell, and are moves."""

    def __init__(self, access: Access, cell: Cell, offset: Reader, is_move: bool) -> None:
        self._access = access
        self._cell = cell
        self._offset = offset
        self._is_move = is_move

    def reader(self) -> Reader:
        if not self._is_move:
            return self._read_bytes
        (variable, extent, slot), dtype = self._cell, self._access.dtype
        name = f"{variable.name}[{extent.start}]" if variable.count else variable.name

        def read(lanes: Lanes) -> Value:
            value = lanes.slots[slot]
            return value if value.dtype is dtype else reinterpret(value, dtype, name)

        return read

    def writer(self) -> Writer:
        if not self._is_move:
            return self._write_bytes
        slot = self._cell.slot

        def write(lanes: Lanes, value: Value) -> None:
            lanes.slots[slot] = value

        return write

    def _read_bytes(self, lanes: Lanes) -> Value:
        whole, index = self._bytes(lanes)
        unset = ~whole.is_set[index].all(axis=1)
        forbid(unset, f"read of bytes of {self._cell.variable.name} that are not set")
        part = Patchwork(np.ascontiguousarray(whole.data[index]), whole.is_set[index])
        return part.simplified().view(self._access.dtype)

    def _write_bytes(self, lanes: Lanes, value: Value) -> None:
        whole, index = self._bytes(lanes)
        whole.data[index] = Patchwork.of(value, len(lanes.work_items), value.itemsize).data
        whole.is_set[index] = True
        lanes.slots[self._cell.slot] = whole.simplified()

    def _bytes(self, lanes: Lanes) -> tuple[Patchwork, tuple[Value, Value]]:
        """Return a copy of the cell, and the index in it of the bytes that each lane accesses."""
        (variable, extent, slot), access = self._cell, self._access
        count, width, offset = len(lanes.work_items), access.dtype.itemsize, self._offset(lanes)
        if np.any(wild := np.int64(offset) + width > variable.size):
            lane = first_lane(wild)
            where = f"offset {np.int32(of_lane(offset, lane))} of {variable.name}"
            raise Fault(f"wild {access} at {where}, which has {variable.size} bytes", lane)
        check_alignment(access, offset + variable.alignment)
        whole = Patchwork.of(lanes.slots[slot], count, len(extent))
        start = offset - extent.start
        if not start.ndim:
            return whole, (slice(None), slice(start, start + width))
        return whole, (np.arange(count)[:, None], start[:, None] + np.arange(width))
