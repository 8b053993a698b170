"""Makes the loop over a cell's neighbours count offsets, so that it is the same for every cell.

`for (k = max(j - r, 0); k <= min(j + r, n); k++)` becomes `for (d = -r; d <= r; d++)` with
`k = j + d`, and skips the iterations in which `k` is beyond a border. Such a loop can be unrolled
or jammed. That is exact only if no sum wraps, so it first speculates that all terms are small.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.loops.cloning import copy_node
from graal_py.loops.counters import Counter, find_counters
from graal_py.loops.invariance import Invariants
from graal_py.loops.shape import ensure_preheader, latches
from graal_py.loops.strides import stores_along_row
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, GuardNode, IfNode
from graal_py.nodes.integer import IntegerAddNode, IntegerNegateNode, IntegerSubNode
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.logic import (
    IntegerBelowNode,
    IntegerLessThanNode,
    LogicNegationNode,
    LogicOrNode,
)
from graal_py.nodes.values import IntegerConstantNode, constant, logic_constant
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import trace_alone

_FARTHEST_CENTER = 1 << 29
_FARTHEST_OFFSET = 1 << 16
_UNROLLED_OFFSET = 3  # A window round a fixed value gains only if it can then be unrolled.


class _End(NamedTuple):
    """One end of a window lies at `center + offset`, or at `border` if that is nearer."""

    center: Node
    offset: Node  # It may be a loose tree.
    border: Node | None


def center_neighbour_loops(graph: Graph) -> Iterator[None]:
    """Rewrite one loop in each round."""
    while graph.is_kernel:
        cfg = graph.cfg()
        if not any(_center_in(graph, cfg, row) for row in cfg.loops if row.children):
            return
        yield


def _center_in(graph: Graph, cfg: ControlFlowGraph[Block], row: Loop[Block]) -> bool:
    """Rewrite a window within a loop along a row, if there is one."""
    along = next((c for c in find_counters(cfg, row) if c.phi.kind is INT and c.step == 1), None)
    if not (along and stores_along_row(row)):
        return False
    before, entry = _BeforeLoop(row), cfg.immediate_dominator[row.header].terminator
    inner = [loop for loop in cfg.loops if loop.depth > row.depth and loop.header in row.blocks]
    for loop in reversed(inner):
        for counter, low, high in _windows(cfg, loop):
            offsets = low.offset, high.offset
            extremes = [along.start, along.limit] if low.center is along.phi else [low.center]
            gains = low.center is along.phi or all(map(_is_near, offsets))
            can_test = all(map(before.has, [*offsets, *extremes]))
            if gains and can_test and trace_alone(graph).get(entry) is False:
                limits = dict.fromkeys(extremes, _FARTHEST_CENTER)
                before.speculate(graph, limits | dict.fromkeys(offsets, _FARTHEST_OFFSET))
                _count_offsets(graph, loop, counter, low, high)
                return True
    return False


def _is_near(offset: Node) -> bool:
    return isinstance(offset, IntegerConstantNode) and abs(offset.value) <= _UNROLLED_OFFSET


def _windows(
    cfg: ControlFlowGraph[Block], loop: Loop[Block]
) -> Iterator[tuple[Counter, _End, _End]]:
    """Yield a loop's counter with its two ends, if the header does nothing but test it."""
    invariants = Invariants(loop)
    for counter in find_counters(cfg, loop):
        others = (node for node in loop.header.body() if node is not counter.test.condition)
        if (
            (counter.phi.kind, counter.step, counter.test.home) == (INT, 1, loop.header)
            and counter.body is not loop.header
            and not counter.body.phis()
            and counter.limit in invariants
            and all(_is_the_same(node, invariants) for node in others)
            and all(user.home in loop.blocks for user in counter.phi.usages)
            and counter.test.condition.home is loop.header
            and list(counter.test.condition.usages) == [counter.test]
        ):
            for low in _ends(counter.start, Intrinsic.MAX):
                for high in _ends(counter.limit, Intrinsic.MIN):
                    if low.center is high.center:
                        yield counter, low, high


def _is_the_same(node: Node, invariants: Invariants) -> bool:
    is_check = isinstance(node, GuardNode)
    return all(value in invariants for value in node.inputs()) if is_check else node in invariants


def _ends(bound: Node, clamp: Intrinsic) -> Iterator[_End]:
    """Yield each way to read a bound as one end of a window."""
    readings: list[tuple[Node, Node | None]] = [(bound, None)]
    if isinstance(bound, IntrinsicNode) and bound.operation is clamp:
        x, y = bound.inputs()
        readings = [(x, y), (y, x)]
    for value, border in readings:
        yield from (_End(*parts, border) for parts in _splits(value))


def _splits(value: Node) -> Iterator[tuple[Node, Node]]:
    """Yield a value and the terms that it is a sum of, but for constants, each with the rest."""
    if not isinstance(value, IntegerConstantNode):
        yield value, constant(INT, 0)
    match value:
        case IntegerAddNode(x, y):
            for term, other in (x, y), (y, x):
                yield from ((part, _plus(rest, other)) for part, rest in _splits(term))
        case IntegerSubNode(x, y):
            yield from ((part, _plus(rest, IntegerNegateNode(y))) for part, rest in _splits(x))


def _plus(x: Node, y: Node) -> Node:
    return IntegerAddNode(x, y).canonical()


class _BeforeLoop:
    """Knows the values that can be had before a loop, such as those that its header starts with."""

    def __init__(self, loop: Loop[Block]) -> None:
        self._loop, invariants = loop, Invariants(loop)
        self._leading = list(takewhile(lambda n: _is_the_same(n, invariants), loop.header.body()))

    def _is_ready(self, value: Node) -> bool:
        return value in self._leading or bool(value.block and value.home not in self._loop.blocks)

    def has(self, value: Node) -> bool:
        is_pure = value.speculatable and not isinstance(value, PhiNode)
        return self._is_ready(value) or (is_pure and all(map(self.has, value.inputs())))

    def _copy(self, value: Node) -> Node:
        return value if self._is_ready(value) else copy_node(value, self._copy)

    def speculate(self, graph: Graph, limits: dict[Node, int]) -> None:
        """Hand the item back before the loop, unless each value is nearer to 0 than its limit."""
        preheader = ensure_preheader(self._loop)
        for node in self._leading:
            preheader.move_here(node, preheader.terminator)
        for value, limit in limits.items():
            shifted = IntegerAddNode(self._copy(value), constant(INT, limit))
            is_small = IntegerBelowNode(shifted, constant(INT, 2 * limit))
            Builder.at(graph, preheader.terminator).add(SpeculationNode(is_small))


def _count_offsets(
    graph: Graph, loop: Loop[Block], counter: Counter, low: _End, high: _End
) -> None:
    header, preheader, (latch,) = loop.header, ensure_preheader(loop), latches(loop)
    testing, merge, b = Block(), Block(), Builder.at(graph, counter.test)
    carried = {phi: phi.values[latch] for phi in header.phis() if phi is not counter.phi}
    latch.redirect(header, merge)
    offset = header.add_phi(PhiNode(INT))
    offset.set_value(preheader, Builder.at(graph, preheader.terminator).add(low.offset))
    index = b.add(IntegerAddNode(low.center, offset))

    def compare(value: Node, limit: Node) -> Node:
        """Compare as the counter's test does, which holds within the limit if it has slack."""
        return IntegerLessThanNode(*((value, limit) if counter.slack else (limit, value)))

    graph.replace(counter.test.condition, b.add(compare(offset, high.offset)))
    header.redirect(counter.body, testing)
    b = Builder(graph, testing, position=counter.test.position)
    is_before = IntegerLessThanNode(index, low.border) if low.border else logic_constant(False)
    is_after: Node = logic_constant(False)
    if high.border:
        is_after = compare(index, high.border)
        is_after = LogicNegationNode(is_after) if counter.slack else is_after
    testing.insert(IfNode(b.add(LogicOrNode(is_before, is_after)), merge, counter.body))
    following = Builder(graph, merge).add(IntegerAddNode(offset, constant(INT, 1)))
    merge.insert(GotoNode(header))
    offset.set_value(merge, following)
    for phi, value in carried.items():
        phi.set_value(merge, merge.add_phi(PhiNode(phi.kind, {testing: phi, latch: value})))
    graph.replace(counter.phi, index)
