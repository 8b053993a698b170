"""Says how many iterations a counter allows, as an expression in its start and its limit."""

from __future__ import annotations

from typing import NamedTuple

from graal_py.graph.node import Node
from graal_py.graph.stamps import Stamp
from graal_py.loops.counters import Counter
from graal_py.meta.kinds import LONG
from graal_py.nodes.convert import IntegerConvertNode
from graal_py.nodes.integer import IntegerAddNode, IntegerDivNode, IntegerSubNode
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.logic import IntegerLessThanNode
from graal_py.nodes.values import IntegerConstantNode, constant


class TripCount(NamedTuple):
    """Says how often a counter passes its test, unless the loop leaves by another exit first.

    Both fields are trees of loose nodes, so asking changes no graph, and a Builder can add them.
    They take the limit to be invariant. The `bounds` hold even if it is not.
    """

    passes: Node  # A long, since an int can count further than an int holds.
    may_wrap: Node  # If this holds, the counter may step over the limit, and `passes` is no guide.

    def bounds(self) -> Stamp | None:
        """Return the fewest and the most passes, if the stamps show that nothing wraps."""
        match self.may_wrap.canonical():
            case IntegerConstantNode(0):
                return self.passes.stamp
        return None


def trip_count(counter: Counter) -> TripCount | None:
    """Return a counter's trip count, or None if computing it could overflow a long."""
    kind, stride = counter.phi.kind, abs(counter.step)
    overshoot = stride - counter.slack  # How far beyond the limit its last value may lie.
    if counter.step > 0:
        span = _difference(counter.limit, counter.start, overshoot)
        may_wrap = IntegerLessThanNode(constant(kind, kind.max - overshoot), counter.limit)
    else:
        span = _difference(counter.start, counter.limit, overshoot)
        may_wrap = IntegerLessThanNode(counter.limit, constant(kind, kind.min + overshoot))
    if span is None or stride > LONG.max:
        return None
    span = IntrinsicNode(Intrinsic.MAX, [span, constant(LONG, 0)])
    return TripCount(IntegerDivNode(span, constant(LONG, stride)), may_wrap)


def _difference(x: Node, y: Node, extra: int) -> Node | None:
    """Return `x - y + extra` as a long, unless that may overflow. A common term cancels."""
    (x_term, x_offset), (y_term, y_offset) = _split(x), _split(y)
    if x_term is y_term:
        total = x_offset - y_offset + extra
        return constant(LONG, total) if LONG.min <= total <= LONG.max else None
    if x.stamp.low - y.stamp.high < LONG.min or x.stamp.high - y.stamp.low + extra > LONG.max:
        return None
    difference = IntegerSubNode(IntegerConvertNode(x, LONG), IntegerConvertNode(y, LONG))
    return IntegerAddNode(difference, constant(LONG, extra))


def _split(value: Node) -> tuple[Node, int]:
    """Return a term and a constant of which a value is the sum, without wrapping."""
    match value:
        case IntegerAddNode(x, IntegerConstantNode(c)):
            if x.kind.min <= x.stamp.low + c and x.stamp.high + c <= x.kind.max:
                return x, c
    return value, 0
