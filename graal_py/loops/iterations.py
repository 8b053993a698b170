"""Writes out several iterations of a simple loop as one, with all their reads at the front.

A device can then have those reads in flight together, and adjacent ones can become a wide access.
Everything else keeps its order, so a sum is added up as Java adds it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import Node
from graal_py.loops.cloning import copy_node
from graal_py.loops.counters import Counter, find_counters, find_inductions
from graal_py.loops.invariance import Invariants
from graal_py.loops.strides import Strides
from graal_py.loops.trips import trip_count
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, GuardNode
from graal_py.nodes.convert import IntegerConvertNode, ZeroExtendNode
from graal_py.nodes.integer import IntegerAddNode, IntegerMulNode
from graal_py.nodes.locations import place_of, survives, written_by, written_in
from graal_py.nodes.memory import AddressNode, ReadNode
from graal_py.nodes.values import constant


class Iteration(dict[Node, Node]):
    """Gives one iteration's copy of each node. A value from outside the loop stands for itself."""

    def __missing__(self, node: Node) -> Node:
        return node

    def copy_of(self, node: Node) -> Node:
        """Return a loose copy of a node, which takes its inputs from this iteration."""
        return copy_node(node, self.__getitem__)


class SimpleLoop:
    """A simple loop has a header that tests a counter, and one more block that goes back to it.

    `early` has the reads and guards that need nothing from an earlier iteration but induction
    variables, the counter's test, and whatever those are computed from. `late` has the other nodes.
    """

    def __init__(self, loop: Loop[Block], counter: Counter) -> None:
        self.loop, self.counter = loop, counter
        self.header, self.body = loop.header, counter.body
        self._steps: dict[Node, int] = {each.phi: each.step for each in find_inductions(loop)}
        self._carried = [phi for phi in self.header.phis() if phi not in self._steps]
        nodes, written = [*self.header.body(), *self.body.body()], written_in(loop.blocks)
        ordered: set[Node] = {*self._carried}
        for node in nodes:
            place = place_of(node)
            must_wait = written_by(node) is not None or (place and not survives(place, written))
            if must_wait or not ordered.isdisjoint(node.inputs()):
                ordered.add(node)
        wanted = [node for node in nodes if isinstance(node, GuardNode) or place_of(node)]
        wanted.append(counter.test.condition)
        self.early = self.sources_of(node for node in wanted if node not in ordered)
        early = set(self.early)
        self.late = [node for node in nodes if node not in early]

    def sources_of(self, values: Iterable[Node]) -> list[Node]:
        """List in order these values and what one iteration computes them from, but no phi."""
        nodes, needed = [*self.header.body(), *self.body.body()], set(values)
        for node in reversed(nodes):
            if node in needed:
                needed.update(node.inputs())
        return [node for node in nodes if node in needed]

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
        iterations = [Iteration(first), *(Iteration() for _ in range(count))]
        for number, iteration in enumerate(iterations):
            iteration.update(self.inductions_after(b, first, constant(INT, number)))
        for node in self.early:
            for number, iteration in enumerate(iterations[:-1]):
                iteration[node] = add(node, number, iteration)
        for number, iteration in enumerate(iterations[:-1]):
            for node in self.late:
                iteration[node] = add(node, number, iteration)
            for phi in self._carried:
                iterations[number + 1][phi] = iteration[phi.values[self.body]]
        return iterations


def find_simple_loops(cfg: ControlFlowGraph[Block]) -> Iterator[SimpleLoop]:
    for loop in cfg.loops:
        for counter in find_counters(cfg, loop) if len(loop.blocks) == 2 else ():
            body = counter.body
            if body is not loop.header and isinstance(body.last, GotoNode) and not body.phis():
                yield SimpleLoop(loop, counter)
                break


def simple_loop_at(cfg: ControlFlowGraph[Block], header: Block) -> SimpleLoop:
    """Find a simple loop anew, since rebuilding another one outdates what was known of it."""
    (simple,) = (each for each in find_simple_loops(cfg) if each.header is header)
    return simple
