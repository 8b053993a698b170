"""Keeps a widened function's values: as one scalar if the shape is exact, else as a vector."""

from __future__ import annotations

from llvmlite import ir

from graal_py_hsail.devices.llvm.building import INTEGER_TYPES, shaped_like
from graal_py_hsail.devices.llvm.lanes.gang import Gang
from graal_py_hsail.devices.ssa.divergence import Divergence
from graal_py_hsail.devices.ssa.form import Value


class LaneStorage:
    """Maps the values of the SSA form to those of one LLVM function.

    A gang may skip a definition and yet come to the use, with no lanes on. So a definition need not
    dominate its uses, and those in other regions go through a stack slot, which LLVM promotes.
    """

    def __init__(self, b: ir.IRBuilder, gang: Gang, divergence: Divergence) -> None:
        # The builder must have left the function's first block, which is for the slots.
        self._b = b
        self._gang = gang
        self.shape, self.is_uniform = divergence.shape, divergence.is_uniform
        self._prologue = ir.IRBuilder()
        self._prologue.position_before(b.function.entry_basic_block.terminator)
        self._local: dict[Value, ir.Value] = {}
        self._definitions: dict[Value, tuple[ir.Value, ir.Block]] = {}
        self._slots: dict[Value, ir.Value] = {}

    def start_region(self) -> None:
        self._local.clear()

    def allocate(self, type: ir.Type) -> ir.Value:
        """Make a slot that holds zero at first."""
        slot = self._prologue.alloca(type)
        self._prologue.store(type(None), slot)
        return slot

    def define(self, value: Value, contents: ir.Value) -> None:
        self._local[value] = contents
        self._definitions[value] = contents, self._b.block

    def slot(self, value: Value) -> ir.Value:
        if value not in self._slots:
            if value.step:
                contents, block = self._definitions[value]
                self._slots[value] = self.allocate(contents.type)
                with self._b.goto_block(block):
                    self._b.store(contents, self._slots[value])
            else:
                type = INTEGER_TYPES[value.kind]
                exact = self.shape(value).exact
                self._slots[value] = self.allocate(type if exact else self._gang.vector_of(type))
        return self._slots[value]

    def share_slot(self, phis: list[Value]) -> None:
        self._slots |= dict.fromkeys(phis, self.slot(phis[0]))

    def __getitem__(self, value: Value) -> ir.Value:
        """Give a value as it is kept, which may be as a float."""
        if value.bits is not None:
            return INTEGER_TYPES[value.kind](value.bits)
        return self._local[value] if value in self._local else self._b.load(self.slot(value))

    def integer(self, value: Value) -> ir.Value:
        contents = self[value]
        return self._b.bitcast(contents, shaped_like(contents, INTEGER_TYPES[value.kind]))

    def vector(self, value: Value) -> ir.Value:
        stride, exact = self.shape(value)
        if stride is None or not exact:
            return self[value]
        first = self.integer(value) if stride else self[value]
        return self._gang.progression(self._b, first, stride)

    def integer_vector(self, value: Value) -> ir.Value:
        return self._b.bitcast(self.vector(value), self._gang.vector_of(INTEGER_TYPES[value.kind]))
