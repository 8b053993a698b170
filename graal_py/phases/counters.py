"""The variables that count a loop's iterations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import Node, PhiNode
from graal_py.graph.stamps import Stamp
from graal_py.nodes.control import IfNode
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.logic import IntegerLessThanNode
from graal_py.nodes.values import IntegerConstantNode


@dataclass(frozen=True)
class Counter:
    """It goes from `start` by `step`, and each iteration leaves the loop if it has passed `limit`.

    `slack` is 1 if the limit itself counts as passed. The limit need not be invariant.
    """

    phi: PhiNode
    start: Node
    step: int
    limit: Node
    slack: int

    def bounds(self) -> Stamp | None:
        """All the values that it takes, unless it may wrap."""
        kind, start, limit = self.phi.kind, self.start.stamp, self.limit.stamp
        if self.step > 0:
            low, high = start.low, max(start.high, limit.high - self.slack + self.step)
        else:
            low, high = min(start.low, limit.low + self.slack + self.step), start.high
        return Stamp(kind, low, high) if kind.min <= low and high <= kind.max else None

    def trips(self) -> int | None:
        """How often it passes the test at most, if that is a constant."""
        match self.start, self.limit:
            case IntegerConstantNode(start), IntegerConstantNode(limit) if self.bounds():
                distance = limit - start if self.step > 0 else start - limit
                return max(0, (distance - self.slack) // abs(self.step) + 1)
        return None


def find_counters(cfg: ControlFlowGraph[Block], loop: Loop[Block]) -> Iterator[Counter]:
    match [source for source in loop.header.predecessors if source in loop.blocks]:
        case [latch] if not loop.irreducible:
            block = latch
            while block in loop.blocks:  # Up through the blocks that every iteration runs.
                if isinstance(test := block.terminator, IfNode):
                    yield from _counters_in(test, loop, latch)
                block = cfg.immediate_dominator[block]


def _counters_in(test: IfNode, loop: Loop[Block], latch: Block) -> Iterator[Counter]:
    stays = test.if_true in loop.blocks
    if stays == (test.if_false in loop.blocks):
        return
    if not isinstance(less := test.condition, IntegerLessThanNode):
        return
    for phi, limit, rises in ((less.x, less.y, stays), (less.y, less.x, not stays)):
        if isinstance(phi, PhiNode) and phi.home is loop.header:
            starts = {value for source, value in phi.values.items() if source is not latch}
            match phi.values[latch]:
                case IntegerAddNode(x, IntegerConstantNode(step)) if x is phi and len(starts) == 1:
                    if step > 0 if rises else step < 0:
                        yield Counter(phi, starts.pop(), step, limit, int(stays))
