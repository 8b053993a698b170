"""Narrows the stamps of integers for as long as some conditions are known to hold."""

from __future__ import annotations

from graal_py.graph.node import Node, PhiNode
from graal_py.graph.stamps import Stamp
from graal_py.loops.counters import Counter, Induction
from graal_py.meta.kinds import INT, LONG
from graal_py.nodes.logic import (
    ConditionalNode,
    IntegerBelowNode,
    IntegerEqualsNode,
    IntegerLessThanNode,
    LogicNegationNode,
    LogicOrNode,
)
from graal_py.nodes.values import ArithmeticNode, IntegerConstantNode

_DEPTH = 3  # How far back a value's inputs are looked at again, in the light of newer facts.


class Ranges:
    """Logs narrowed stamps, which hold at one place in the graph until `restore` undoes them.

    They stand in the nodes themselves, where `infer_stamp` and `canonical` see them.
    """

    def __init__(self) -> None:
        self._log: list[tuple[Node, Stamp]] = []
        self._progressions: dict[Node, tuple[int, int]] = {}  # A counter's start and step.

    def mark(self) -> int:
        return len(self._log)

    def restore(self, mark: int) -> None:
        while len(self._log) > mark:
            node, stamp = self._log.pop()
            node.stamp = stamp

    def narrow(self, node: Node, low: int, high: int) -> None:
        """Narrow a stamp. Bounds that contradict it are met only in dead code, and are ignored."""
        old = node.stamp
        low, high = max(low, old.low), min(high, old.high)
        if node in self._progressions:
            start, step = self._progressions[node]
            low, high = low + (start - low) % step, high - (high - start) % step
        if low <= high and high - low < old.high - old.low:
            self._log.append((node, old))
            node.stamp = Stamp(old.kind, low, high)

    def sharpen(self, node: Node, depth: int = _DEPTH) -> Stamp:
        """Infer a value's stamp anew."""
        if node.kind is INT or node.kind is LONG:
            if isinstance(node, ArithmeticNode):
                for value in node.inputs() if depth else ():
                    self.sharpen(value, depth - 1)
                self.narrow(node, *node.infer_stamp()[1:3])
            elif isinstance(node, ConditionalNode):
                x = self.stamp_if(node.condition, True, node.if_true, 0)
                y = self.stamp_if(node.condition, False, node.if_false, 0)
                self.narrow(node, *x.meet(y)[1:3])
        return node.stamp

    def stamp_if(self, condition: Node, holds: bool, value: Node, depth: int = _DEPTH) -> Stamp:
        mark = self.mark()
        self.assume(condition, holds)
        stamp = value.stamp if isinstance(value, ConditionalNode) else self.sharpen(value, depth)
        self.restore(mark)
        return stamp

    def assume(self, condition: Node, holds: bool) -> None:
        match condition, holds:
            case LogicNegationNode(x), _:
                self.assume(x, not holds)
            case LogicOrNode(x, y), False:
                self.assume(x, False)
                self.assume(y, False)
            case IntegerLessThanNode(x, y), _:
                self._order(*((x, y, 1) if holds else (y, x, 0)))
            case IntegerBelowNode(x, y), True if y.stamp.low >= 0:
                self.narrow(x, 0, x.kind.max)
                self._order(x, y, 1)
            case IntegerEqualsNode(x, y), True:
                self._order(x, y, 0)
                self._order(y, x, 0)
            case IntegerEqualsNode(x, IntegerConstantNode(c)), False:
                low, high = x.stamp[1:3]
                self.narrow(x, low + (low == c), high - (high == c))

    def _order(self, x: Node, y: Node, gap: int) -> None:
        self.narrow(x, x.kind.min, y.stamp.high - gap)
        self.narrow(y, x.stamp.low + gap, y.kind.max)

    def count(self, counter: Counter) -> None:
        """Narrow a counter to the values that it takes, on entering its loop."""
        self.sharpen(counter.start)
        self.sharpen(counter.limit)
        if bounds := counter.bounds():
            if isinstance(counter.start, IntegerConstantNode):
                self._progressions[counter.phi] = counter.start.value, abs(counter.step)
            self.narrow(counter.phi, bounds.low, bounds.high)

    def follow(self, induction: Induction, steps: int) -> None:
        """Narrow an induction variable that has taken at most so many steps."""
        self.sharpen(induction.start)
        if bounds := induction.bounds_within(steps):
            self.narrow(induction.phi, bounds.low, bounds.high)

    def merge(self, phi: PhiNode, arriving: list[Stamp]) -> None:
        """Narrow a phi to the stamps that its values had on their edges, if all are known."""
        if len(arriving) == len(phi.values):
            self.narrow(phi, min(s.low for s in arriving), max(s.high for s in arriving))
