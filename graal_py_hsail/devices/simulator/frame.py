"""Lays out the slots of an activation: its registers, and its spill and arg variables.

Spill and arg variables have no addresses, so they can travel with the lanes as registers do.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from graal_py.graph.cfg import ControlFlowGraph, effect_of, members
from graal_py_hsail.asm.instructions import Opcode, RegisterKind, Segment
from graal_py_hsail.asm.module import (
    Address,
    Call,
    Function,
    Instruction,
    Operand,
    Register,
    Variable,
    Vector,
)
from graal_py_hsail.devices.flow import HSAILBlock

SLOT_SEGMENTS = (Segment.SPILL, Segment.ARG)


class Element(NamedTuple):
    """Describes a value that an `ld` or `st` moves, with the constant offsets of its bytes."""

    operand: Operand
    extent: range


def elements(instruction: Instruction) -> list[Element]:
    data, address = instruction.operands
    assert isinstance(address, Address) and instruction.type
    operands = data.elements if isinstance(data, Vector) else (data,)
    size = instruction.type.size
    starts = (address.offset + i * size for i in range(len(operands)))
    return [Element(o, range(at, at + size)) for o, at in zip(operands, starts, strict=True)]


class Cell(NamedTuple):
    """A cell is the part of a variable that one slot holds."""

    variable: Variable
    extent: range
    slot: int


class SlotFrame:
    def __init__(self, function: Function, cfg: ControlFlowGraph[HSAILBlock]) -> None:
        self._cfg = cfg
        self._slots: dict[Hashable, int] = {}
        self.size = 0  # In bytes, for one work-item.
        results = [function.result] if function.result else []
        self._variables = {v.name: v for v in function.variables + function.parameters + results}
        self._spill_extents = _cut_spill_variables(function, cfg)
        inputs = [] if function.is_kernel else function.parameters
        self.parameters = [self._whole(variable, None).slot for variable in inputs]
        self.results = [self._whole(variable, None).slot for variable in results]
        self._effects = {block: effect_of(self._uses(block)) for block in cfg.blocks}
        self.slot_count = len(self._slots)

    def _slot(self, key: Hashable, size: int) -> int:
        if key not in self._slots:
            self._slots[key] = len(self._slots)
            self.size += size
        return self._slots[key]

    def register(self, register: Register) -> int:
        return self._slot(register, 8 if register.kind is RegisterKind.D else 4)

    def _whole(self, variable: Variable, call: Call | None) -> Cell:
        """Return the cell that holds all of a variable.

        Argument blocks share slots, apart from those of the parameters that they may shadow.
        """
        slot = self._slot((variable.name, variable.size, call is None), variable.size)
        return Cell(variable, range(variable.size), slot)

    def passed(self, call: Call) -> tuple[list[int], list[int]]:
        """Return the slots of a call's arguments, and of its result."""
        results = [self._whole(call.result, call).slot] if call.result else []
        return [self._whole(argument, call).slot for argument in call.arguments], results

    def cell(self, address: Address, element: Element, call: Call | None) -> Cell:
        """Return the cell that an access falls in. `call` is its argument block, if any."""
        assert address.variable
        for variable in (call.result, *call.arguments) if call else ():
            if variable and variable.name == address.variable:
                return self._whole(variable, call)
        variable = self._variables[address.variable]
        if variable.name not in self._spill_extents:
            return self._whole(variable, None)
        extent = self._spill_extents[variable.name][element.extent]
        return Cell(variable, extent, self._slot((variable.name, extent), len(extent)))

    @cached_property
    def live(self) -> dict[HSAILBlock, list[int]]:
        """Give the slots that lanes must bring to each block."""
        live = self._cfg.live_in(self._effects.__getitem__)
        return {block: list(members(bit_set)) for block, bit_set in live.items()}

    def _uses(self, block: HSAILBlock) -> Iterator[tuple[list[int], list[int]]]:
        for statement, call in statements(block):
            if isinstance(statement, Call):
                arguments, results = self.passed(statement)
                yield arguments, arguments + results
            else:
                yield self._instruction_uses(statement, call)
        if block.terminator:
            yield self._instruction_uses(block.terminator, None)
        if not block.successors:
            yield self.results, []

    def _instruction_uses(
        self, instruction: Instruction, call: Call | None
    ) -> tuple[list[int], list[int]]:
        reads = [self.register(register) for register in instruction.read]
        writes = [self.register(register) for register in instruction.written]
        if instruction.segment in SLOT_SEGMENTS:
            address = instruction.operands[1]
            assert isinstance(address, Address)
            for element in elements(instruction):
                cell = self.cell(address, element, call)
                replaces = instruction.opcode is Opcode.ST and covers(address, element, cell)
                (writes if replaces else reads).append(cell.slot)
        return reads, writes


def covers(address: Address, element: Element, cell: Cell) -> bool:
    return address.register is None and element.extent == cell.extent


def statements(block: HSAILBlock) -> Iterator[tuple[Instruction | Call, Call | None]]:
    """Yield a block's code in the order it runs, each piece with its argument block."""
    for statement in block.code:
        if isinstance(statement, Call):
            for inner in (*statement.before, statement, *statement.after):
                assert isinstance(inner, Instruction | Call)
                yield inner, statement
        else:
            yield statement, None


def _cut_spill_variables(
    function: Function, cfg: ControlFlowGraph[HSAILBlock]
) -> dict[str, dict[range, range]]:
    """Cut spill variables wherever no access straddles. Maps each access's extent to its cell's.

    A variable is left whole if it is indexed by a register, or overrun.
    """
    sizes = {v.name: v.size for v in function.variables if v.segment is Segment.SPILL}
    accessed: dict[str, set[range]] = defaultdict(set)
    for block in cfg.blocks if sizes else ():
        for instruction in block.instructions():
            if instruction.segment is Segment.SPILL:
                address = instruction.operands[1]
                assert isinstance(address, Address) and address.variable
                accessed[address.variable].update(e.extent for e in elements(instruction))
                if address.register:
                    sizes.pop(address.variable, None)
    return {
        name: _clusters(extents)
        for name, extents in accessed.items()
        if all(e.start >= 0 and e.stop <= sizes.get(name, 0) for e in extents)
    }


def _clusters(extents: set[range]) -> dict[range, range]:
    clusters: list[tuple[range, list[range]]] = []
    for extent in sorted(extents, key=lambda extent: extent.start):
        if clusters and extent.start < clusters[-1][0].stop:
            whole, parts = clusters.pop()
            clusters.append((range(whole.start, max(whole.stop, extent.stop)), [*parts, extent]))
        else:
            clusters.append((extent, [extent]))
    return {extent: whole for whole, parts in clusters for extent in parts}
