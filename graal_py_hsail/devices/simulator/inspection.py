"""Watches a launch step by step: for races, and to print what one work-item does.

An inspected launch runs wrapped copies of the steps, so that other launches pay nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from graal_py_hsail.asm.instructions import (
    MemoryOrder,
    Opcode,
    Segment,
)
from graal_py_hsail.asm.module import Address, Call, Instruction
from graal_py_hsail.devices.flow import HSAILBlock
from graal_py_hsail.devices.simulator.contents import Value
from graal_py_hsail.devices.simulator.faults import describe
from graal_py_hsail.devices.simulator.frame import elements
from graal_py_hsail.devices.simulator.lanes import Lanes
from graal_py_hsail.devices.simulator.operands import Operands
from graal_py_hsail.devices.simulator.races import RaceDetector
from graal_py_hsail.devices.simulator.routine import Branch, CallSite, Routine

T = TypeVar("T")
_SHARED = (Segment.FLAT, Segment.GLOBAL, Segment.GROUP)
_DEEPEST_INDENT = 16


@dataclass
class Inspection:
    """Holds the checks and the trace that a dispatch asks for. One may serve several in turn."""

    races: RaceDetector | None = None
    traced: int | None = None  # The work-item whose steps go to standard output.
    first_id: int = 0  # What the dispatch's work-item 0 is called.


class InspectedRoutine(Routine):
    def _step(
        self, statement: Instruction | Call, call: Call | None
    ) -> Callable[[Lanes], CallSite | None]:
        step = super()._step(statement, call)
        if isinstance(statement, Instruction):
            step = _checked(step, statement, self._operands)
        return _traced(step, statement, self._operands)

    def _branch(self, block: HSAILBlock) -> Branch:
        branch = super()._branch(block)
        return _traced(branch, block.terminator, self._operands) if block.terminator else branch


def _inspection(lanes: Lanes) -> Inspection:
    assert lanes.batch.dispatch.inspection
    return lanes.batch.dispatch.inspection


def _checked(
    step: Callable[[Lanes], T], instruction: Instruction, operands: Operands
) -> Callable[[Lanes], T]:
    opcode, segment = instruction.opcode, instruction.segment
    address = next((o for o in instruction.operands if isinstance(o, Address)), None)
    accesses = address is not None and segment in _SHARED and opcode is not Opcode.LDA
    if not accesses and opcode not in (Opcode.BARRIER, Opcode.MEMFENCE):
        return step
    read_address = operands.address(address, segment) if address else lambda lanes: 0
    is_plain = opcode in (Opcode.LD, Opcode.ST)
    starts = [element.extent.start for element in elements(instruction)] if is_plain else []
    is_relaxed = segment is Segment.GROUP and instruction.order is MemoryOrder.RLX
    accumulates = is_relaxed and opcode is Opcode.ATOMICNORET

    def checked(lanes: Lanes) -> T:
        inspection = _inspection(lanes)
        if (races := inspection.races) is None:
            return step(lanes)
        at, ids = read_address(lanes), lanes.work_items + inspection.first_id
        outcome = step(lanes)
        if opcode is Opcode.BARRIER:
            races.barrier(ids)
        elif opcode is Opcode.MEMFENCE:
            races.fence(instruction.order, ids)
        elif not is_plain:
            races.order(instruction.order, ids, at)
        if accumulates:
            races.access(instruction, True, lanes, ids, at)
        for start in starts:
            races.access(instruction, opcode is Opcode.ST, lanes, ids, at + (start - starts[0]))
        return outcome

    return checked


def _traced(
    step: Callable[[Lanes], T], statement: Instruction | Call, operands: Operands
) -> Callable[[Lanes], T]:
    """Wrap a step so that it prints the registers that it wrote, or else those that it read."""
    registers = (statement.written or statement.read) if isinstance(statement, Instruction) else []
    slots = {register: operands.slot(register) for register in registers}

    def traced(lanes: Lanes) -> T:
        outcome, inspection = step(lanes), _inspection(lanes)
        if inspection.traced is not None:
            ids = lanes.batch.positions.flat_id(lanes.work_items) + inspection.first_id
            for lane in np.flatnonzero(ids == inspection.traced):
                values = [f"{r} = {_show(lanes.slots[slot], lane)}" for r, slot in slots.items()]
                indent = "  " * min(len(lanes.batch.calls), _DEEPEST_INDENT)
                comment = f"  // {', '.join(values)}" if values else ""
                print(f"{indent}{describe(statement)}{comment}")
        return outcome

    return traced


def _show(value: Value, lane: np.intp) -> str:
    """Format a lane's value. Unsigned longs are mostly addresses, and so are in hexadecimal."""
    own = value[lane] if value.ndim else value
    return f"{own:#x}" if own.dtype == np.uint64 else str(int(own) if own.dtype == bool else own)
