"""Turns HSAIL's registers into SSA values while a function's blocks are translated in order.

Leaving that to LLVM would take a load or a store for each operand, and building those in Python
costs more than all the rest of the translation.
"""

from __future__ import annotations

from llvmlite import ir

from graal_py_hsail.asm.module import Register
from graal_py_hsail.devices.flow import HSAILBlock
from graal_py_hsail.devices.llvm.building import INTEGER_TYPES
from graal_py_hsail.devices.llvm.layout import Flow

Values = dict[Register, ir.Value]


class Registers:
    """Blocks must be entered in reverse postorder."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._exits: dict[HSAILBlock, tuple[ir.HSAILBlock, Values]] = {}
        self._phis: list[tuple[HSAILBlock, Register, ir.PhiInstr]] = []

    def enter(self, b: ir.IRBuilder, block: HSAILBlock) -> Values:
        """The values of the live registers, with phis where predecessors may disagree."""
        live, predecessors = self._flow.live_in[block], self._flow.cfg.predecessors[block]
        if not predecessors:
            return {register: INTEGER_TYPES[register.kind](0) for register in live}
        known = [self._exits[p][1] for p in predecessors if p in self._exits]
        values = {register: known[0][register] for register in live}
        if len(predecessors) > 1:
            in_loop = len(known) < len(predecessors)
            for register, value in values.items():
                if in_loop or any(other[register] is not value for other in known):
                    values[register] = b.phi(value.type)
                    self._phis.append((block, register, values[register]))
        return values

    def leave(self, b: ir.IRBuilder, block: HSAILBlock, values: Values) -> None:
        self._exits[block] = b.block, values

    def connect_phis(self) -> None:
        b = ir.IRBuilder()
        for block, register, phi in self._phis:
            for predecessor in self._flow.cfg.predecessors[block]:
                end, values = self._exits[predecessor]
                value = values[register]
                if value.type != phi.type:
                    b.position_before(end.terminator)
                    value = b.bitcast(value, phi.type)
                for _ in range(predecessor.successors.count(block)):  # LLVM wants one an edge.
                    phi.add_incoming(value, end)
