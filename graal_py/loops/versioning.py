"""Puts a fast copy before a loop, which runs what iterations it can and leaves the rest to it.

The original keeps all its checks and exits. It takes over at the start of an iteration: the first
one if a test before the copy fails. So exceptions stay exact, and no value of the copy outlives it.

A copy that is only for the interior of a row is tried again after each iteration of the original.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node, PhiNode
from graal_py.loops.cloning import copy_node
from graal_py.loops.hoisting import Hoisting, preconditions, tests_class
from graal_py.loops.shape import ensure_preheader, latches
from graal_py.loops.strides import Guess
from graal_py.loops.trips import trip_count
from graal_py.meta.kinds import INT, LONG
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, GuardNode, IfNode
from graal_py.nodes.convert import IntegerConvertNode, ZeroExtendNode
from graal_py.nodes.integer import AndNode, IntegerAddNode, IntegerMulNode, IntegerSubNode
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.locations import written_by
from graal_py.nodes.logic import (
    IntegerBelowNode,
    IntegerLessThanNode,
    LogicNegationNode,
    ObjectEqualsNode,
)
from graal_py.nodes.objects import LoadIndexedNode, StoreIndexedNode
from graal_py.nodes.values import constant

# A fast copy makes no more iterations than this, so a runtime need not interrupt it.
MOST_TRIPS = 1 << 23


class FastCopy:
    """Builds a fast copy in two steps: the tests that come before it, and then the loop.

    `copies` gives each node's counterpart, which for a hoisted one lies among the tests. The loop
    runs from `header`, which has just its phis and its test, through `start` to `latch`. It
    ends in `rest`, which leads to the original.
    """

    def __init__(self, graph: Graph, plan: Hoisting) -> None:
        self._graph, self._plan = graph, plan
        original, preheader = plan.loop.header, ensure_preheader(plan.loop)
        (self._old_latch,), self._entry = latches(plan.loop), Block()
        self._starts: dict[Node, Node] = {
            phi: self._entry.insert(PhiNode(phi.kind, {preheader: phi.values[preheader]}))
            for phi in original.phis()
        }
        for phi, start in self._starts.items():
            start.stamp = phi.stamp
        self._b = Builder(graph, self._entry, position=plan.counter.test.position)
        self._refused, self.rest = self._way_back(self._starts), Block()
        preheader.redirect(original, self._entry)
        self.header, self.start, self.latch = Block(), Block(), Block()
        self.trip = self.header.insert(PhiNode(INT))  # It counts from zero.
        self.copies: dict[Node, Node] = {}
        self._firsts: dict[Node, Node] = {}  # Of the indices that are known to be in bounds.
        for node in plan.hoisted:
            self._hoist(node)
        for pair in plan.apart:
            self.require(LogicNegationNode(ObjectEqualsNode(*map(self.copied, pair))))
        for condition, holds in plan.strides.assumed.items():
            copy = self.copied(condition)
            self.require(copy if holds else LogicNegationNode(copy))
        self._trips = self._count_trips()
        for check in plan.range_checks.values():
            self.require_in_bounds(check.x, self.copied(check.y))

    def copied(self, value: Node) -> Node:
        return self.copies.get(value, value)

    def require(self, condition: Node) -> None:
        """Enter the copy only if a condition holds."""
        b, passed = self._b, Block()
        b.block.insert(IfNode(b.add(condition), passed, self._refused)).position = b.position
        b.block = passed

    def require_in_bounds(self, index: Node, length: Node) -> None:
        """Enter the copy only if an index, which has a stride, always lies below a length."""
        first = self._b.add(self.evaluate(index, self._starts))
        self._firsts[index] = self._b.add(AndNode(first, _int(INT.max)))
        steps = IntegerAddNode(self._trips, constant(LONG, -1))
        travel = IntegerMulNode(steps, constant(LONG, self._plan.strides[index]))
        last = IntegerAddNode(IntegerConvertNode(first, LONG), travel)
        self.require(IntegerBelowNode(first, length))
        self.require(IntegerBelowNode(last, IntegerConvertNode(length, LONG)))

    def evaluate(self, value: Node, phis: Mapping[Node, Node]) -> Node:
        """Return a loose tree for a value with a stride, given the values of the loop's phis."""
        if (simpler := self._plan.strides.simpler(value)) is not value:
            return self.evaluate(simpler, phis)
        if value.block and self._plan.is_fixed(value):
            return self.copied(value)
        if isinstance(value, PhiNode):
            return phis[value]
        return copy_node(value, lambda operand: self.evaluate(operand, phis))

    def add_loop(self, multiple: int = 1) -> None:
        """Add the loop, for a multiple of so many iterations, which is a power of two."""
        plan, b = self._plan, self._b
        # The mask also shows a finalizer that the count is small.
        trips = b.add(
            AndNode(IntegerConvertNode(self._trips, INT), _int(2 * MOST_TRIPS - multiple))
        )
        b.end(GotoNode(self.header))
        twins = {phi: self.header.insert(PhiNode(phi.kind)) for phi in plan.loop.header.phis()}
        self.copies.update(twins.items())
        self.rest = self._way_back(self.copies)
        test = Builder(self._graph, self.header, position=b.position)
        test.end(IfNode(IntegerLessThanNode(self.trip, trips), self.start, self.rest))
        self._copy_blocks()
        following = Builder(self._graph, self.latch).add(IntegerAddNode(self.trip, _int(1)))
        self.latch.insert(GotoNode(self.header))
        self.trip.set_value(b.block, b.constant(INT, 0))
        self.trip.set_value(self.latch, following)
        for phi, twin in twins.items():
            twin.set_value(b.block, self._starts[phi])
            twin.set_value(self.latch, self.copied(phi.values[self._old_latch]))
        self._graph.fast_loops.add(self.header)

    def show_strides(self) -> None:
        """Index from a base without a sign bit, so that a finalizer sees that no index wraps.

        A load that cannot fail also leaves its branch, since few processors mask loads of bytes.
        """
        for node in self._plan.remaining():
            if isinstance(node, LoadIndexedNode | StoreIndexedNode) and node.index in self._firsts:
                travel = IntegerMulNode(self.trip, _int(self._plan.strides[node.index]))
                index, copy = IntegerAddNode(self._firsts[node.index], travel), self.copies[node]
                if isinstance(node, LoadIndexedNode) and self._plan.is_in_bounds(node):
                    _move_above_branches(copy, self.start)
                copy.replace_input(
                    self.copied(node.index), Builder.at(self._graph, copy).add(index)
                )

    def translate(self, tree: Node) -> Node:
        """Return the copy's counterpart of a node of the loop, or of a loose tree of such nodes."""
        return self.copied(tree) if tree.block else copy_node(tree, self.translate)

    def leave_unless(self, condition: Node, before: Node) -> None:
        """Have the original repeat this iteration, which has had no effect, if a test fails."""
        head, passed = before.home, Block()
        condition = Builder.at(self._graph, before).add(condition)
        passed.take_tail(before)
        head.insert(IfNode(condition, passed, self.rest)).position = before.position

    def rely_on(self, guesses: Mapping[Node, Guess]) -> None:
        """Simplify the loop for the interior, and have the original come back to the tests.

        The plan's own guesses have been tested. Any others are the caller's to test.
        """
        if not (guesses or self._plan.spared):
            return
        for node, guess in guesses.items():
            copy = self.copies[node]
            self.copies[node] = Builder.at(self._graph, copy).add(self.translate(guess.result))
            self._graph.replace(copy, self.copies[node])
        original = self._plan.loop.header
        for phi, start in zip(original.phis(), self._entry.phis(), strict=True):
            start.set_value(self._old_latch, phi.values[self._old_latch])
        self._old_latch.redirect(original, self._entry)

    def _way_back(self, values: Mapping[Node, Node]) -> Block:
        block, original = Block(), self._plan.loop.header
        block.insert(GotoNode(original))
        for phi in original.phis():
            phi.set_value(block, values[phi])
        return block

    def _hoist(self, node: Node) -> None:
        match node:
            case GuardNode(condition):
                self.require(self.copied(condition))
            case IfNode(condition, if_true):
                holds = self.copied(condition)
                stays = if_true in self._plan.loop.blocks
                self.require(holds if stays else LogicNegationNode(holds))
            case _ if (first := self._plan.representative(node)) is not node:
                self.copies[node] = self.copies[first]
            case _:
                copy = copy_node(node, self.copied)
                for condition in preconditions(copy) or ():
                    self.require(condition)
                self.copies[node] = self._b.add(copy)

    def _count_trips(self) -> Node:
        counter = self._plan.counter
        start, limit = self._starts[counter.phi], self.copied(counter.limit)
        count = trip_count(replace(counter, start=start, limit=limit))
        assert count is not None, "an int's trips fit a long"
        self.require(LogicNegationNode(count.may_wrap))
        trips = self._b.add(count.passes)
        for guess in self._plan.strides.guesses.values():
            first = self._b.add(IntegerConvertNode(self.evaluate(guess.value, self._starts), LONG))
            self.require(LogicNegationNode(IntegerLessThanNode(first, self.translate(guess.low))))
            room = IntegerSubNode(self.translate(guess.high), first)
            trips = self._b.add(IntrinsicNode(Intrinsic.MIN, [trips, room]))
        for index in self._plan.spared:  # One that lies behind is billions of steps ahead.
            ahead = ZeroExtendNode(IntegerSubNode(self.copied(index), start))
            trips = self._b.add(IntrinsicNode(Intrinsic.MIN, [trips, ahead]))
        steps = IntegerAddNode(trips, constant(LONG, -1))
        self.require(IntegerBelowNode(steps, constant(LONG, MOST_TRIPS)))
        return trips

    def _copy_blocks(self) -> None:
        plan, loop = self._plan, self._plan.loop
        blocks = {block: Block(block.is_cold) for block in loop.blocks}
        self.start.insert(GotoNode(blocks[loop.header]))
        remaining, targets = set(plan.remaining()), blocks | {loop.header: self.latch}
        phis = {p: PhiNode(p.kind) for b in blocks if b is not loop.header for p in b.phis()}
        for block, new in blocks.items():
            self.copies |= {phi: new.insert(phis[phi]) for phi in block.phis() if phi in phis}
            for node in filter(remaining.__contains__, block.body()):
                self.copies[node] = new.insert(copy_node(node, self.copied))
            end: ControlNode = GotoNode(next(b for b in block.successors if b in blocks))
            if block.terminator in remaining:
                end = copy_node(block.terminator, self.copied)
            end.map_successors(targets.__getitem__)
            new.insert(end)
        for phi, twin in phis.items():
            for source, value in phi.values.items():
                twin.set_value(blocks[source], self.copied(value))


def _move_above_branches(load: Node, start: Block) -> None:
    """Move a load towards a loop's start, but past no merge, write, check or test of a class."""
    while load.home is not start and len(load.home.predecessors) == 1:
        (head,), nodes = load.home.predecessors, load.home.nodes()
        branch, earlier = head.terminator, nodes[: nodes.index(load)]
        if isinstance(branch, IfNode) and tests_class(branch.condition):
            return
        if any(isinstance(node, GuardNode) or written_by(node) for node in earlier):
            return
        head.move_here(load, branch)


def _int(value: int) -> Node:
    return constant(INT, value)
