"""Lets the reads of several iterations overlap, in a loop that must keep its checks.

In `sum += values[i] * x[columns[i]]`, a check stands between each read and the next. A GPU does not
run ahead of a branch, so it would wait for memory twice in every iteration.

A copy of the loop therefore takes a group of iterations at a time. It makes a check for all of them
with one branch, and then the reads that this allows. Iterations beyond the loop's end read nothing
and their results are dropped, so none is left over. The loop writes nothing, so after a failure the
original can repeat the group, and throw the exact exception if the loop really gets so far.

Where even an address is looked up and checked, an iteration beyond the end would fail. The copy
then takes only whole groups, and leaves the rest to the original. It also leaves it any group in
which an iteration takes a detour.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.loops.cloning import size_of
from graal_py.loops.invariance import Invariants
from graal_py.loops.iterations import Iteration, SimpleLoop, find_simple_loops, simple_loop_at
from graal_py.loops.shape import ensure_preheader, open_phi
from graal_py.loops.trips import trip_count
from graal_py.meta.kinds import BOOLEAN, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, GuardNode, IfNode
from graal_py.nodes.locations import is_read
from graal_py.nodes.logic import (
    ConditionalNode,
    IntegerLessThanNode,
    LogicNegationNode,
    LogicOrNode,
)
from graal_py.nodes.memory import ReadNode
from graal_py.nodes.values import constant
from graal_py.tiles import TileLimits

_MAX_LOOP = 60  # Nodes. A larger loop spends its time computing, and not waiting.
_MAX_READS = 48  # In a group. Each takes a register.
_MAX_LOWERED_LOOP, _MAX_LOWERED_READS = 80, 8  # Such a read takes several nodes and registers.
_MAX_STEP = 1 << 16  # Of an address in bytes.
_MAX_COUNTER_STEP = 1 << 24


def overlap_reads(limits: TileLimits, graph: Graph) -> Iterator[None]:
    simple_loops = find_simple_loops(graph.cfg()) if limits.overlap > 1 else ()
    yield from _overlap(graph, {s.header: _group_size(s, limits) for s in simple_loops}, False)


def overlap_lowered_reads(graph: Graph) -> Iterator[None]:
    simple_loops = find_simple_loops(graph.cfg(), with_detours=True)
    yield from _overlap(graph, {s.header: _whole_group_size(s) for s in simple_loops}, True)


def _overlap(graph: Graph, sizes: dict[Block, int], is_whole: bool) -> Iterator[None]:
    headers = [header for header, size in sizes.items() if size > 1]
    for header in headers:
        simple = simple_loop_at(graph.cfg(), header)
        _Group(graph, simple, sizes[header], is_whole).build()
    if headers:
        yield


def _group_size(simple: SimpleLoop, limits: TileLimits) -> int:
    """Return how many iterations to take at a time, which is less than two for an unfit loop."""
    risky = [n for n in simple.early if not n.speculatable and not isinstance(n, GuardNode)]
    if size_of(simple.loop) > _MAX_LOOP or any(node.kind in (OBJECT, BOOLEAN) for node in risky):
        return 0
    return min(limits.overlap, _fitting(simple, _MAX_READS))


def _whole_group_size(simple: SimpleLoop) -> int:
    return _fitting(simple, _MAX_LOWERED_READS) if len(simple.nodes) <= _MAX_LOWERED_LOOP else 0


def _fitting(simple: SimpleLoop, most_reads: int) -> int:
    """Return how many iterations have no more than so many reads, or 0 if they cannot overlap."""
    reads = sum(map(is_read, simple.early))
    computed = [n for n in simple.late if not isinstance(n, IfNode | PhiNode)]
    is_fit = (
        all(node.speculatable for node in [*simple.header.body(), *computed])
        and abs(simple.counter.step) <= _MAX_COUNTER_STEP
        and simple.counter.limit in Invariants(simple.loop)
        and any(isinstance(node, GuardNode) for node in simple.early)
    )
    if not (is_fit and reads):
        return 0
    count = trip_count(simple.counter)
    bounds = count and count.bounds()
    return min(most_reads // reads, bounds.high if bounds else most_reads)


class _Group:
    """Builds the copy of a loop, and puts it before the original."""

    def __init__(self, graph: Graph, simple: SimpleLoop, size: int, is_whole: bool) -> None:
        self._simple, self._size, self._is_whole = simple, size, is_whole
        self._b = Builder(graph, Block(), position=simple.counter.test.position)
        self._steps = simple.address_steps()
        self._refused = Block()  # It leads to the original loop, at the start of this group.
        self._refusals: list[Node] = []  # The reasons to go there that have had no branch yet.
        self._runs: list[Node] = []  # For each iteration, whether the loop gets so far.
        self._first = Iteration()

    def build(self) -> None:
        b, original = self._b, self._simple.header
        header, preheader = b.block, ensure_preheader(self._simple.loop)
        twins = {phi: open_phi(header, preheader, phi.values[preheader]) for phi in original.phis()}
        preheader.redirect(original, header)
        self._refusals.append(self._may_wrap(twins[self._simple.counter.phi]))
        iterations = self._simple.repeat(b, dict(twins.items()), self._size, self._add)
        self._branch()
        last, done = b.block, Block()
        last.insert(GotoNode(header) if self._is_whole else IfNode(self._runs[-1], header, done))
        self._refused.insert(GotoNode(original))
        for phi, twin in twins.items():
            twin.set_value(last, iterations[-1][phi])
            phi.set_value(self._refused, twin)
        if not self._is_whole:
            b.block = done
            for phi in twins:
                phi.set_value(done, self._last_value(phi, iterations))
            done.insert(GotoNode(original))  # Its test then fails at once.

    def _may_wrap(self, start: Node) -> Node:
        """Return the condition that the counter wraps, and so may pass its test after failing."""
        kind, travel = start.kind, self._size * self._simple.counter.step
        if travel > 0:
            return IntegerLessThanNode(constant(kind, kind.max - travel), start)
        return IntegerLessThanNode(start, constant(kind, kind.min - travel))

    def _add(self, node: Node, number: int, iteration: Iteration) -> Node:
        b, counter = self._b, self._simple.counter
        if isinstance(node, GuardNode):
            self._refusals.append(LogicNegationNode(iteration[node.condition]))
            return node
        if isinstance(node, IfNode):
            test = iteration[node.condition]
            self._refusals.append(LogicNegationNode(test) if self._simple.detours[node] else test)
            return node
        if not node.speculatable:
            self._branch()
            if not self._is_whole:
                return self._add_if_reached(node, number, iteration)
        copy = b.add(iteration.copy_of(node))
        if node is counter.test.condition:
            stays = copy if counter.body is counter.test.if_true else LogicNegationNode(copy)
            self._runs.append(b.add(stays))
            if not number:
                self._first = iteration
            if not number or self._is_whole:
                self._refusals.append(LogicNegationNode(self._runs[-1]))
        return copy

    def _branch(self) -> None:
        """Leave for the original loop if any of the checks so far has failed."""
        if self._refusals:
            b, passed = self._b, Block()
            fails = b.add(reduce(LogicOrNode, self._refusals))
            b.block.insert(IfNode(fails, self._refused, passed))
            b.block, self._refusals = passed, []

    def _add_if_reached(self, node: Node, number: int, iteration: Iteration) -> Node:
        """Branch around a copy, which a GPU does without a jump. Its value is then zero."""
        b, copy = self._b, iteration.copy_of(node)
        if isinstance(node, ReadNode) and abs(self._steps.get(node, _MAX_STEP)) < _MAX_STEP:
            # One address serves the group, since an index that stays in bounds cannot wrap.
            address, offset = self._first[node.address], node.offset + number * self._steps[node]
            copy = ReadNode(node.element, address, offset, False, node.location)
            copy.position = node.position
        if not number:
            return b.add(copy)
        head, arm, rest = b.block, Block(), Block()
        head.insert(IfNode(self._runs[number], arm, rest))
        arm.insert(copy)
        arm.insert(GotoNode(rest))
        b.block = rest
        return rest.insert(PhiNode(node.kind, {head: b.constant(node.kind, 0), arm: copy}))

    def _last_value(self, phi: PhiNode, iterations: list[Iteration]) -> Node:
        """Return the value that a phi has after the last iteration that the loop makes."""
        value = iterations[1][phi]
        for runs, following in zip(self._runs[1:-1], iterations[2:], strict=False):
            value = self._b.add(ConditionalNode(runs, following[phi], value))
        return value
