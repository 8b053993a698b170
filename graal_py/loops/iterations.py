"""Writes out several iterations of a simple loop as one, with all their reads at the front.

A device can then have those reads in flight together, and adjacent ones can become a wide access.
Everything else keeps its order, so a sum is added up as Java adds it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import pairwise

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import Node
from graal_py.loops.cloning import copy_node
from graal_py.loops.counters import Counter, find_counters, find_inductions
from graal_py.loops.invariance import Invariants
from graal_py.loops.shape import always_run
from graal_py.loops.strides import Strides
from graal_py.loops.trips import trip_count
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, GuardNode, IfNode
from graal_py.nodes.convert import IntegerConvertNode, ZeroExtendNode
from graal_py.nodes.integer import IntegerAddNode, IntegerMulNode
from graal_py.nodes.locations import is_read, place_of, survives, written_by, written_in
from graal_py.nodes.memory import AddressNode, AtomicNode, ReadNode
from graal_py.nodes.values import constant


class Iteration(dict[Node, Node]):
    """Gives one iteration's copy of each node. A value from outside the loop stands for itself."""

    def __missing__(self, node: Node) -> Node:
        return node

    def copy_of(self, node: Node) -> Node:
        """Return a loose copy of a node, which takes its inputs from this iteration."""
        return copy_node(node, self.__getitem__)


class SimpleLoop:
    """A simple loop has a header that tests a counter, and one usual path that goes back to it.

    That path is often a single block. If it has more, their branches lead to detours, which rejoin
    it. `detours` gives for each such branch the outcome with which an iteration stays on the path.

    `early` has the reads, guards and branches that need nothing from an earlier iteration but
    induction variables, the counter's test, and whatever those are computed from. `late` has the
    other nodes. `carried` has the header's phis that are no induction variables.
    """

    def __init__(self, loop: Loop[Block], counter: Counter, path: list[Block]) -> None:
        self.loop, self.counter = loop, counter
        self.header, self.body = loop.header, path[-1]
        self.detours: dict[Node, bool] = {}
        self._joins: dict[Node, Node] = {}  # The value that each of the path's phis has on it.
        self.nodes = nodes = [*self.header.body(), *path[0].body()]
        for block, following in pairwise(path):
            if isinstance(branch := block.terminator, IfNode):
                self.detours[branch] = following is branch.if_true
                nodes.append(branch)
            self._joins |= {phi: phi.values[block] for phi in following.phis()}
            nodes += [*following.phis(), *following.body()]
        self._steps: dict[Node, int] = {each.phi: each.step for each in find_inductions(loop)}
        self.carried = [phi for phi in self.header.phis() if phi not in self._steps]
        ordered = self._find_ordered(written_in([self.header, *path]) - {None})
        wanted = [node for node in nodes if isinstance(node, GuardNode | IfNode) or is_read(node)]
        wanted.append(counter.test.condition)
        self.early = self.sources_of(node for node in wanted if node not in ordered)
        early = set(self.early)
        self.late = [node for node in nodes if node not in early]

    def _find_ordered(self, written: set[Hashable]) -> set[Node]:
        """Return the nodes that must wait for the iteration before."""
        ordered: set[Node] = {*self.carried}
        for node in self.nodes:
            place = place_of(node)
            may_change = not survives(place, written) if place else written and is_read(node)
            # What is safe on the path need not be so in an iteration that takes a detour.
            may_fail = not node.speculatable and not ordered.isdisjoint(self.detours)
            must_wait = written_by(node) is not None or may_change or may_fail
            if must_wait or not ordered.isdisjoint(node.inputs()):
                ordered.add(node)
        return ordered

    def sources_of(self, values: Iterable[Node]) -> list[Node]:
        """List in order these values and what one iteration computes them from, but no phi."""
        needed = set(values)
        for node in reversed(self.nodes):
            if node in needed:
                needed.update(node.inputs())
        return [node for node in self.nodes if node in needed]

    def constant_trips(self) -> int | None:
        count = trip_count(self.counter)
        bounds = count and count.bounds()
        return bounds.low if bounds and bounds.low == bounds.high else None

    def address_steps(self) -> dict[Node, int]:
        """Return for each early read along an array the bytes by which an iteration moves it."""
        fixed = Invariants(self.loop)
        strides = Strides(self.loop, fixed.__contains__)
        steps: dict[Node, int] = {}
        for node in self.early:
            match node:
                case ReadNode(_, AddressNode(base, ZeroExtendNode(index), scale)):
                    if base in fixed and (stride := strides.get(index)):
                        steps[node] = stride * scale
        return steps

    def inductions_after(
        self, b: Builder, first: Mapping[Node, Node], iterations: Node
    ) -> dict[Node, Node]:
        """Return the values that the induction variables have so many iterations after `first`."""
        values: dict[Node, Node] = {}
        for variable, step in self._steps.items():
            kind, count = variable.kind, b.add(iterations)
            count = count if kind is count.kind else IntegerConvertNode(count, kind)
            travel = IntegerMulNode(count, constant(kind, step))
            values[variable] = b.add(IntegerAddNode(first[variable], travel))
        return values

    def repeat(
        self,
        b: Builder,
        first: Mapping[Node, Node],
        count: int,
        add: Callable[[Node, int, Iteration], Node],
    ) -> list[Iteration]:
        """Emit so many iterations, of which the first takes the header's phis from `first`.

        `add` emits a node for the iteration of that number, and returns the copy. The result has
        one more entry than there are iterations, with the values that the phis take next.
        """

        def emit(node: Node, number: int, iteration: Iteration) -> None:
            joined = self._joins.get(node)
            iteration[node] = iteration[joined] if joined else add(node, number, iteration)

        iterations = [Iteration(first), *(Iteration() for _ in range(count))]
        for number, iteration in enumerate(iterations):
            iteration.update(self.inductions_after(b, first, constant(INT, number)))
        for node in self.early:
            for number, iteration in enumerate(iterations[:-1]):
                emit(node, number, iteration)
        for number, iteration in enumerate(iterations[:-1]):
            for node in self.late:
                emit(node, number, iteration)
            for phi in self.carried:
                iterations[number + 1][phi] = iteration[phi.values[self.body]]
        return iterations


def find_simple_loops(
    cfg: ControlFlowGraph[Block], with_detours: bool = False
) -> Iterator[SimpleLoop]:
    for loop in cfg.loops:
        for counter in find_counters(cfg, loop) if with_detours or len(loop.blocks) == 2 else ():
            if counter.test.home is loop.header and (path := _usual_path(cfg, loop, counter)):
                yield SimpleLoop(loop, counter, path)
                break


def _usual_path(cfg: ControlFlowGraph[Block], loop: Loop[Block], counter: Counter) -> list[Block]:
    """Return the blocks after a loop's header that every iteration runs, if they form a path.

    Any other code is taken to be rare only if it makes an atomic update.
    """
    path = list(always_run(cfg, loop))[::-1][1:]
    others = [n for b in loop.blocks if b not in (loop.header, *path) for n in b.nodes()]
    is_path = (
        path[:1] == [counter.body]
        and not counter.body.phis()
        and isinstance(path[-1].last, GotoNode)
        and all(isinstance(block.last, GotoNode | IfNode) for block in path)
        and all(to in loop.blocks for block in path for to in block.successors)
        and all(following in block.successors for block, following in pairwise(path))
    )
    is_usual = not others or any(isinstance(node, AtomicNode) for node in others)
    return path if is_path and is_usual else []


def simple_loop_at(cfg: ControlFlowGraph[Block], header: Block) -> SimpleLoop:
    """Find a simple loop anew, since rebuilding another one outdates what was known of it."""
    (simple,) = (each for each in find_simple_loops(cfg, True) if each.header is header)
    return simple
