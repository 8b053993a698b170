"""Finds where in the code each variable is live."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field

from graal_py.graph.cfg import ControlFlowGraph, effect_of, members
from graal_py.lir.lir import LIR, CallOp, LIRBlock, LIRVariable, MoveOp

_LOOP_WEIGHT = 8


@dataclass(eq=False)
class Interval:
    """An interval has the half-open ranges of positions at which a variable is live.

    The n-th operation reads at position 2n and writes at 2n + 1.
    """

    variable: LIRVariable
    ranges: list[tuple[int, int]] = field(default_factory=list)  # Descending.
    uses: float = 0  # Weighted by loop depth.
    related: list[LIRVariable] = field(default_factory=list)  # By moves.

    @property
    def start(self) -> int:
        return self.ranges[-1][0]

    @property
    def density(self) -> float:
        return self.uses / sum(end - start for start, end in self.ranges)

    def prepend(self, start: int, end: int) -> None:
        if self.ranges and self.start <= end:
            end = max(end, self.ranges.pop()[1])
        self.ranges.append((start, end))


class Occupancy:
    """Records the positions at which one register or stack slot is taken."""

    def __init__(self) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []

    def take(self, interval: Interval) -> bool:
        """Reserve an interval's ranges if they are all free."""
        for start, end in reversed(interval.ranges):
            index = bisect_right(self._ends, start)
            if index < len(self._starts) and self._starts[index] < end:
                return False
        for start, end in interval.ranges:
            index = bisect_right(self._ends, start)
            self._starts.insert(index, start)
            self._ends.insert(index, end)
        return True


def build_intervals(lir: LIR) -> list[Interval]:
    live_in = ControlFlowGraph(lir.blocks[0]).live_in(_effect)
    intervals = [Interval(variable) for variable in lir.variables]
    position = 2 * sum(len(block.ops) for block in lir.blocks)
    for block in reversed(lir.blocks):
        live_out = 0
        for successor in block.successors:
            live_out |= live_in[successor]
        ends = dict.fromkeys(members(live_out), position)
        weight = _LOOP_WEIGHT ** min(block.loop_depth, 8)
        for op in reversed(block.ops):
            position -= 2
            for variable in op.defined():
                interval = intervals[variable.index]
                interval.prepend(position + 1, ends.pop(variable.index, position + 2))
                interval.uses += weight
            for variable in op.temporaries if isinstance(op, CallOp) else ():
                intervals[variable.index].prepend(position, position + 1)
            for variable in op.used():
                ends.setdefault(variable.index, position + 1)
                intervals[variable.index].uses += weight
            if isinstance(op, MoveOp):
                for source, target in zip(op.used(), op.defined(), strict=False):
                    intervals[source.index].related.append(target)
                    intervals[target.index].related.append(source)
        for index, end in ends.items():
            intervals[index].prepend(position, end)
    return [interval for interval in intervals if interval.ranges]


def _effect(block: LIRBlock) -> tuple[int, int]:
    return effect_of(
        ([v.index for v in op.used()], [v.index for v in op.defined()]) for op in block.ops
    )
