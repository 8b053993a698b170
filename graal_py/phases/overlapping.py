"""Lets the reads of several iterations overlap, in a loop that must keep its checks.

In `sum += values[i] * x[columns[i]]`, a check stands between each read and the next. A GPU does not
run ahead of a branch, so it would wait for memory twice in every iteration.

A copy of the loop therefore takes a group of iterations at a time. It makes each read only if that
iteration's own checks have passed, and branches once, on all the checks together. The loop writes
nothing, so after a failure the original can repeat the group and throw the exact exception.
Iterations beyond the loop's end read nothing and their results are dropped, so none is left over.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode, PureNode
from graal_py.loops.cloning import size_of
from graal_py.loops.iterations import Iteration, SimpleLoop, find_simple_loops
from graal_py.loops.shape import ensure_preheader, open_phi
from graal_py.loops.trips import trip_count
from graal_py.meta.kinds import BOOLEAN, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, GuardNode, IfNode
from graal_py.nodes.locations import place_of
from graal_py.nodes.logic import ConditionalNode, LogicNegationNode, LogicOrNode
from graal_py.nodes.values import logic_constant
from graal_py.tiles import TileLimits

_MAX_LOOP = 60  # Nodes. A larger loop spends its time computing, and not waiting.
_MAX_READS = 32  # In a group. Each takes a register.


def overlap_reads(limits: TileLimits, graph: Graph) -> Iterator[None]:
    simple_loops = find_simple_loops(graph.cfg()) if limits.overlap > 1 else ()
    sizes = {simple.header: _group_size(simple, limits) for simple in simple_loops}
    headers = [header for header, size in sizes.items() if size > 1]
    for header in headers:
        (simple,) = (each for each in find_simple_loops(graph.cfg()) if each.header is header)
        _Group(graph, simple, sizes[header]).build()
    if headers:
        yield


def _is_harmless(node: Node) -> bool:
    return isinstance(node, PureNode) and node.speculatable


def _group_size(simple: SimpleLoop, limits: TileLimits) -> int:
    """Return how many iterations to take at a time, which is less than two for an unfit loop."""
    guards = [node for node in simple.early if isinstance(node, GuardNode)]
    risky = [node for node in simple.early if not _is_harmless(node) and node not in guards]
    reads = sum(1 for node in risky if place_of(node))
    is_fit = (
        size_of(simple.loop) <= _MAX_LOOP
        and all(map(_is_harmless, [*simple.header.body(), *simple.late]))
        and simple.counter.test.condition not in simple.late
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
        # Each has a condition for each iteration: that the loop has ended before it, and that
        # one of the checks that it has made so far has failed.
        self._ended: list[Node] = []
        self._failed = [self._b.add(logic_constant(False))] * size

    def build(self) -> None:
        b, original = self._b, self._simple.header
        header, preheader = b.block, ensure_preheader(self._simple.loop)
        twins = {phi: open_phi(header, preheader, phi.values[preheader]) for phi in original.phis()}
        preheader.redirect(original, header)
        iterations = self._simple.repeat(b, dict(twins.items()), self._size, self._add)
        passed, refused, done = Block(), Block(), Block()
        failures: list[Node] = [
            LogicNegationNode(LogicOrNode(ended, LogicNegationNode(failed)))
            for ended, failed in zip(self._ended, self._failed, strict=True)
        ]
        b.block.insert(IfNode(b.add(reduce(LogicOrNode, failures)), refused, passed))
        refused.insert(GotoNode(original))
        b.block, following = passed, iterations[-1]
        for node in self._simple.header.body():
            following[node] = b.add(following.copy_of(node))
        passed.insert(IfNode(b.add(self._has_ended(following)), done, header))
        b.block = done
        for phi, twin in twins.items():
            twin.set_value(passed, following[phi])
            phi.set_value(refused, twin)
            phi.set_value(done, self._last_value(phi, iterations))
        done.insert(GotoNode(original))  # Its test fails at once.

    def _add(self, node: Node, number: int, iteration: Iteration) -> Node:
        b, test = self._b, self._simple.counter.test
        if isinstance(node, GuardNode):
            fails = LogicNegationNode(iteration[node.condition])
            self._failed[number] = b.add(LogicOrNode(self._failed[number], fails))
            return node
        if not _is_harmless(node):
            skips = b.add(LogicOrNode(self._ended[number], self._failed[number]))
            return self._add_unless(skips, iteration.copy_of(node))
        iteration[node] = b.add(iteration.copy_of(node))
        if node is test.condition:
            self._ended.append(b.add(self._has_ended(iteration)))
        return iteration[node]

    def _has_ended(self, iteration: Iteration) -> Node:
        """Return the condition that the test fails in the next iteration, or has failed before."""
        counter = self._simple.counter
        outcome = iteration[counter.test.condition]
        leaves = LogicNegationNode(outcome) if counter.body is counter.test.if_true else outcome
        return LogicOrNode(self._ended[-1], leaves) if self._ended else leaves

    def _add_unless(self, skips: Node, node: Node) -> Node:
        """Branch around a node, which a GPU does without a jump. Its value is then zero."""
        b = self._b
        head, arm, rest = b.block, Block(), Block()
        head.insert(IfNode(skips, rest, arm))
        arm.insert(node)
        arm.insert(GotoNode(rest))
        b.block = rest
        return rest.insert(PhiNode(node.kind, {head: b.constant(node.kind, 0), arm: node}))

    def _last_value(self, phi: PhiNode, iterations: list[Iteration]) -> Node:
        """Return the value that a phi has in the first iteration whose test fails."""
        value = iterations[-1][phi]
        for ended, iteration in reversed([*zip(self._ended, iterations, strict=False)]):
            value = self._b.add(ConditionalNode(ended, iteration[phi], value))
        return value
