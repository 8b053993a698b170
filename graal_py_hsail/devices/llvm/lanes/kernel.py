"""The functions of a widened kernel: its general and optimistic versions, and its failure paths."""

from __future__ import annotations

from collections.abc import Sequence

from llvmlite import ir

from graal_py.graph.cfg import ControlFlowGraph
from graal_py_hsail.asm.module import Function
from graal_py_hsail.devices.flow import HSAILBlock
from graal_py_hsail.devices.llvm.building import I32, I64, INTEGER_TYPES, POINTER, VOID, intrinsic
from graal_py_hsail.devices.llvm.lanes.gang import Gang, either
from graal_py_hsail.devices.llvm.lanes.memory import LaneMemory
from graal_py_hsail.devices.llvm.lanes.widening import Sweep
from graal_py_hsail.devices.llvm.lanes.width import affords_two_versions
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.llvm.translation import Translation
from graal_py_hsail.devices.ssa.divergence import UNIFORM, Divergence, Shape
from graal_py_hsail.devices.ssa.regions import Region, build_regions, failure_paths
from graal_py_hsail.devices.ssa.rows import row_length
from graal_py_hsail.devices.ssa.speculation import choose_guesses, streams_in_loop


class WidenedKernel:
    """Each function takes lane 0's WorkItem, the kernargs, a mask and the live registers."""

    def __init__(self, translation: Translation, kernel: Function, gang: Gang) -> None:
        self.translation = translation
        self.kernel = kernel
        self.gang = gang
        self.memory = LaneMemory(gang, translation.llvm)
        self._flow = translation.layout.flow(kernel.name)
        self._tails: dict[tuple[HSAILBlock, tuple[Shape, ...]], ir.Function] = {}

    def call(
        self, b: ir.IRBuilder, first: WorkItem, kernargs: ir.Value, left: ir.Value
    ) -> ir.Value:
        """Run one gang of the work-items that are `left`, and give how many it took."""
        gang, cfg = self.gang, self._flow.cfg
        regions = build_regions(cfg, self._flow.live_in, failure_paths(cfg))
        count, row = I64(gang.lanes), row_length(regions, gang.lanes)
        if row:
            count = intrinsic(
                b, "umin", count, b.zext(b.sub(I32(row), b.urem(first.id, I32(row))), I64)
            )
        mask = gang.first_lanes(b, intrinsic(b, "umin", count, left))
        unwritten = [INTEGER_TYPES[phi.kind](0) for phi in regions[0].phis]
        shapes = [UNIFORM] * len(unwritten)

        def run(function: ir.Function, mask: ir.Value) -> ir.Value:
            return b.call(function, [*first, kernargs, mask, *unwritten])

        facts = Divergence(regions, shapes, row)
        general = self._define("lanes", regions, facts)
        guesses = choose_guesses(regions, facts)
        hopes = Divergence(regions, shapes, row, guesses)
        gains = any(map(hopes.relies_on_guess, guesses)) or streams_in_loop(regions, facts)
        if gains and affords_two_versions(regions, facts):
            general.attributes.add("noinline")
            optimistic = self._define("optimistic", regions, hopes, general)
            full = gang.all(b, mask)
            either(b, full, lambda: run(optimistic, gang.everybody), lambda: run(general, mask))
        else:
            run(general, mask)
        return count

    def tail(self, block: HSAILBlock, shapes: tuple[Shape, ...]) -> ir.Function:
        """The rest of a failure path."""
        if (block, shapes) not in self._tails:
            regions = build_regions(ControlFlowGraph(block), self._flow.live_in)
            name = f"failure_{len(self._tails)}"
            function = self._define(name, regions, Divergence(regions, shapes))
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
