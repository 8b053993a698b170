"""Defines a widened kernel's functions: its general and optimistic versions, and its exits."""

from __future__ import annotations

from collections.abc import Sequence

from llvmlite import ir

from graal_py_hsail.asm.module import Function
from graal_py_hsail.devices.grid import Extent
from graal_py_hsail.devices.llvm.building import I32, I64, INTEGER_TYPES, POINTER, VOID, intrinsic
from graal_py_hsail.devices.llvm.lanes.gang import Gang, either
from graal_py_hsail.devices.llvm.lanes.memory import LaneMemory
from graal_py_hsail.devices.llvm.lanes.rows import Transposer
from graal_py_hsail.devices.llvm.lanes.widening import Sweep
from graal_py_hsail.devices.llvm.lanes.width import affords_two_versions, choose_row
from graal_py_hsail.devices.llvm.positions import unpack
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.llvm.translation import Translation
from graal_py_hsail.devices.ssa.divergence import Divergence, Shape
from graal_py_hsail.devices.ssa.exits import early_exits, extract_exit
from graal_py_hsail.devices.ssa.form import SSABlock
from graal_py_hsail.devices.ssa.regions import Region, build_regions
from graal_py_hsail.devices.ssa.speculation import choose_guesses, streams_in_loop


class WidenedKernel:
    """Emits a kernel as functions that take lane 0's WorkItem, the kernargs, a mask and inputs.

    If it is given the size of a work-group, its caller must keep each gang within a row of one.
    """

    def __init__(
        self, translation: Translation, kernel: Function, gang: Gang, group: Extent | None = None
    ) -> None:
        self._group = group
        self.translation = translation
        self.kernel = kernel
        self.gang = gang
        self.memory = LaneMemory(gang, translation.llvm)
        self.transposer = Transposer(gang, translation.llvm)
        self._cfg = translation.code(kernel.name).cfg
        self._tails: dict[tuple[SSABlock, tuple[Shape, ...]], ir.Function] = {}

    def call(
        self, b: ir.IRBuilder, first: WorkItem, kernargs: ir.Value, left: ir.Value
    ) -> ir.Value:
        """Run one gang of the work-items that are `left`, and give how many it took."""
        gang, cfg = self.gang, self._cfg
        regions = build_regions(cfg, early_exits(cfg))
        # A work-group has rows of its own, and so has a grid of several dimensions.
        has_rows = self._group or self.translation.target.rank > 1
        row = None if has_rows else choose_row(self.kernel, gang.lanes)
        count = I64(gang.lanes) if self._group else self._count_gang(b, first, row)
        mask = gang.first_lanes(b, intrinsic(b, "umin", count, left))

        def run(function: ir.Function, mask: ir.Value) -> ir.Value:
            return b.call(function, [*first, kernargs, mask])

        facts = Divergence(regions, row=row, group=self._group)
        general = self._define("lanes", regions, facts)
        guesses = choose_guesses(regions, facts)
        hopes = Divergence(regions, row=row, trusted=guesses, group=self._group)
        gains = any(map(hopes.relies_on_guess, guesses)) or streams_in_loop(regions, facts)
        if gains and not self._group and affords_two_versions(regions, facts):
            general.attributes.add("noinline")
            optimistic = self._define("optimistic", regions, hopes, general)
            full = gang.all(b, mask)
            either(b, full, lambda: run(optimistic, gang.everybody), lambda: run(general, mask))
        else:
            run(general, mask)
        return count

    def _count_gang(self, b: ir.IRBuilder, first: WorkItem, row: int | None) -> ir.Value:
        """Give how many work-items a gang may take from the first on, without leaving its row."""
        id, *others = unpack(b, first.id)
        if others:
            left = b.sub(unpack(b, first.grid_size)[0], id)
            return b.zext(intrinsic(b, "umin", I32(self.gang.lanes), left), I64)
        if not row:
            return I64(self.gang.lanes)
        count = intrinsic(b, "umin", I32(self.gang.lanes), b.sub(I32(row), b.urem(id, I32(row))))
        if (self.kernel.max_grid_size or 1 << 32) > 1 << 31:
            # To a signed division, the rows of negative ids begin elsewhere.
            count = b.select(self.gang.stays_positive(b, id, 1), count, I32(1))
        return b.zext(count, I64)

    def tail(self, block: SSABlock, shapes: tuple[Shape, ...]) -> ir.Function:
        """Give the function that runs the rest of an early exit, on inputs of these shapes."""
        if (block, shapes) not in self._tails:
            regions = build_regions(extract_exit(block))
            name = f"exit_{len(self._tails)}"
            function = self._define(name, regions, Divergence(regions, shapes, group=self._group))
            function.attributes.add("noinline")
            function.attributes.add("cold")
            self._tails[block, shapes] = function
        return self._tails[block, shapes]

    def _define(
        self,
        name: str,
        regions: Sequence[Region],
        facts: Divergence,
        general: ir.Function | None = None,
    ) -> ir.Function:
        types = {phi: INTEGER_TYPES[phi.kind] for phi in regions[0].phis}
        inputs = [
            t if facts.shape(phi).exact else self.gang.vector_of(t) for phi, t in types.items()
        ]
        function = self.translation.declare(name, VOID, [POINTER, self.gang.mask_type, *inputs])
        Sweep(self, function, regions, facts, general).emit()
        return function
