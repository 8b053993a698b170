"""Finds a loop's induction variables, and among them the counters, which end it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import Node, PhiNode
from graal_py.graph.stamps import Stamp
from graal_py.loops.shape import always_run, latches
from graal_py.nodes.control import IfNode
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.logic import IntegerLessThanNode
from graal_py.nodes.values import IntegerConstantNode


@dataclass(frozen=True)
class Induction:
    """An induction variable begins at `start`, and each iteration adds `step` to it."""

    phi: PhiNode
    start: Node
    step: int

    def bounds_within(self, steps: int) -> Stamp | None:
        """Return the range of its values after at most so many steps, unless it may wrap."""
        start, travel = self.start.stamp, steps * self.step
        return self._unless_wrapped(start.low + min(travel, 0), start.high + max(travel, 0))

    def leads(self, value: Node, is_fixed: Callable[[Node], bool]) -> bool:
        """Tell whether a value is this variable plus something fixed."""
        if isinstance(value, IntegerAddNode):
            pairs = (value.x, value.y), (value.y, value.x)
            return any(is_fixed(y) and self.leads(x, is_fixed) for x, y in pairs)
        return value is self.phi

    def _unless_wrapped(self, low: int, high: int) -> Stamp | None:
        kind = self.phi.kind
        return Stamp(kind, low, high) if kind.min <= low and high <= kind.max else None


@dataclass(frozen=True)
class Counter(Induction):
    """A counter is an induction variable whose `test` leaves the loop once it has passed `limit`.

    Every iteration makes the test. The limit need not be invariant.
    """

    limit: Node
    slack: int  # 1 if the limit itself counts as passed, as in `i < n`, and 0 as in `i <= n`.
    test: IfNode
    body: Block  # The successor of the test that stays in the loop.

    def bounds(self) -> Stamp | None:
        """Return the range of all the values that it takes, unless it may wrap."""
        start, limit = self.start.stamp, self.limit.stamp
        if self.step > 0:
            low, high = start.low, max(start.high, limit.high - self.slack + self.step)
        else:
            low, high = min(start.low, limit.low + self.slack + self.step), start.high
        return self._unless_wrapped(low, high)


def find_inductions(loop: Loop[Block]) -> Iterator[Induction]:
    """Yield the induction variables of a loop that has one header and one latch."""
    match latches(loop):
        case [latch] if not loop.irreducible:
            for phi in loop.header.phis():
                starts = {value for source, value in phi.values.items() if source is not latch}
                match phi.values[latch]:
                    case IntegerAddNode(x, IntegerConstantNode(step)) if x is phi and step:
                        if len(starts) == 1:
                            yield Induction(phi, starts.pop(), step)


def find_counters(cfg: ControlFlowGraph[Block], loop: Loop[Block]) -> Iterator[Counter]:
    """Yield a counter for each test that an induction variable moves towards failing."""
    inductions: dict[Node, Induction] = {each.phi: each for each in find_inductions(loop)}
    for block in always_run(cfg, loop) if inductions else ():
        match test := block.terminator:
            case IfNode(IntegerLessThanNode(x, y), if_true, if_false):
                stays = if_true in loop.blocks
                if stays == (if_false in loop.blocks):
                    continue
                for value, limit, rises in ((x, y, stays), (y, x, not stays)):
                    if (found := inductions.get(value)) and (found.step > 0) == rises:
                        body = if_true if stays else if_false
                        yield Counter(
                            found.phi, found.start, found.step, limit, int(stays), test, body
                        )
