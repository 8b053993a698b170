"""Lets the reads of several iterations overlap, in a loop that must keep its checks.

In `sum += values[i] * x[columns[i]]`, a check stands between each read and the next. A GPU does not
run ahead of a branch, so it would wait for memory twice in every iteration.

A copy of the loop therefore takes a group of iterations at a time. It makes a check for all of them
with one branch, and then the reads that this allows. Iterations beyond the loop's end read nothing
and their results are dropped, so none is left over. The loop writes nothing, so after a failure the
original can repeat the group, and throw the exact exception if the loop really gets so far.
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
from graal_py.nodes.locations import place_of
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
_MAX_STEP = 1 << 16  # Of the counter, and of an address in bytes.


def overlap_reads(limits: TileLimits, graph: Graph) -> Iterator[None]:
    simple_loops = find_simple_loops(graph.cfg()) if limits.overlap > 1 else ()
    sizes = {simple.header: _group_size(simple, limits) for simple in simple_loops}
    headers = [header for header, size in sizes.items() if size > 1]
    for header in headers:
        simple = simple_loop_at(graph.cfg(), header)
        _Group(graph, simple, sizes[header]).build()
    if headers:
        yield


def _group_size(simple: SimpleLoop, limits: TileLimits) -> int:
    """Return how many iterations to take at a time, which is less than two for an unfit loop."""
    guards = [node for node in simple.early if isinstance(node, GuardNode)]
    risky = [node for node in simple.early if not node.speculatable and node not in guards]
    reads = sum(1 for node in risky if place_of(node))
    is_fit = (
        size_of(simple.loop) <= _MAX_LOOP
        and all(node.speculatable for node in [*simple.header.body(), *simple.late])
        and abs(simple.counter.step) <= _MAX_STEP
        and simple.counter.limit in Invariants(simple.loop)
        and all(node.kind not in (OBJECT, BOOLEAN) for node in risky)
    )
    if not (is_fit and guards and reads):
        return 0
    count = trip_count(simple.counter)
    bounds = count and count.bounds()
    return min(limits.overlap, _MAX_READS // reads, bounds.high if bounds else limits.overlap)


class _Group:
    """Builds the copy of a loop, and puts it before the original."""

    def __init__(self, graph: Graph, simple: SimpleLoop, size: int) -> None:
        self._simple, self._size = simple, size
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
        last.insert(IfNode(self._runs[-1], header, done))
        b.block = done
        for phi, twin in twins.items():
            twin.set_value(last, iterations[-1][phi])
            phi.set_value(self._refused, twin)
            phi.set_value(done, self._last_value(phi, iterations))
        for block in (self._refused, done):  # After `done`, the original's test fails at once.
            block.insert(GotoNode(original))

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
        if not node.speculatable:
            self._branch()
            return self._add_if_reached(node, number, iteration)
        copy = b.add(iteration.copy_of(node))
        if node is counter.test.condition:
            stays = copy if counter.body is counter.test.if_true else LogicNegationNode(copy)
            self._runs.append(b.add(stays))
            if not number:
                self._first = iteration
                self._refusals.append(LogicNegationNode(self._runs[0]))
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
