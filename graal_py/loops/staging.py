"""Lets the work-items of a patch share the reads of a loop through group memory.

In a product of matrices, all the work-items in a row of the patch read the same element of one
operand, and all those in a column the same element of the other. So each makes such a read for a
different iteration, and leaves the value in group memory. After a barrier they all run that round
of iterations from there. Each keeps the order of its own arithmetic.

The reads for the next round are made before this one's arithmetic, which hides their latency, and
go to the other half of the memory. The original loop stays behind the new one, and runs the
iterations that fill no round.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, with_users
from graal_py.launch_facts import ALIGNMENT
from graal_py.loops.cloning import size_of
from graal_py.loops.iterations import Iteration, SimpleLoop, find_simple_loops, simple_loop_at
from graal_py.loops.shape import ensure_preheader, open_phi
from graal_py.meta.kinds import INT, OBJECT, JavaKind
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.groups import BarrierNode, GroupAddressNode
from graal_py.nodes.integer import AndNode, IntegerAddNode, IntegerMulNode
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.logic import IntegerLessThanNode
from graal_py.nodes.memory import READ_ONLY_LOCATION, ReadNode, WriteNode
from graal_py.nodes.values import constant

_MAX_ROUND = 5000  # Nodes.
_FEWEST_ROUNDS = 2


class Axis(NamedTuple):
    """Gives a work-item's coordinate in its patch, and how many values that takes."""

    coordinate: Node
    size: int


class _Shelf(NamedTuple):
    """Is a variable of group memory, for reads of one kind that differ only along `owner`.

    Each iteration of two rounds has a row. In it, the values of one owner lie together in pieces
    that one wide access takes, and the owners' pieces lie side by side. Padding puts the rows in
    different banks.
    """

    variable: int
    element: JavaKind
    reads: list[ReadNode]
    owner: Axis
    sharer: Axis
    depth: int  # The iterations in a round.

    @property
    def piece(self) -> int:
        return ALIGNMENT // self.element.size

    @property
    def row_length(self) -> int:
        return (-(-len(self.reads) // self.piece) * self.owner.size + 1) * self.piece

    @property
    def length(self) -> int:
        return 2 * self.depth * self.row_length

    def address(self, row: Node) -> Node:
        """Return the address of this work-item's first piece in a row."""
        start = IntegerMulNode(row, constant(INT, self.row_length))
        index = IntegerAddNode(
            start, IntegerMulNode(self.owner.coordinate, constant(INT, self.piece))
        )
        return GroupAddressNode(self.variable, self.element, self.length, index)

    def offset(self, row: int, read: ReadNode) -> int:
        """Return how many bytes after such an address a read's value lies, so many rows on."""
        piece, lane = divmod(self.reads.index(read), self.piece)
        index = row * self.row_length + piece * self.owner.size * self.piece + lane
        return index * self.element.size


class _Fetch(NamedTuple):
    """Holds the values that a work-item has read for a shelf, so many rows after its own."""

    shelf: _Shelf
    row: int
    iteration: Iteration


def stage_reads(graph: Graph, axes: tuple[Axis, Axis], mixed: set[Node], room: int) -> None:
    """Stage each fit loop for which there are bytes enough, and make each patch a work-group.

    `mixed` has the values that may differ within a patch for another reason than its coordinates.
    """
    along = [mixed | with_users([axis.coordinate]) for axis in axes]
    if any(branch in differing for branch in graph.nodes(IfNode) for differing in along):
        return  # Some work-items might miss a barrier.
    depth, numbers = max(axis.size for axis in axes), count(1)
    plans: dict[Block, list[_Shelf]] = {}
    for simple in find_simple_loops(graph.cfg()):
        shelves = [
            _Shelf(next(numbers), element, reads, axes[side], axes[1 - side], depth)
            for side in (0, 1)
            for element, reads in _shared_reads(simple, along[side] - along[1 - side]).items()
        ]
        size = sum(shelf.length * shelf.element.size for shelf in shelves)
        trips = simple.constant_trips() or 0
        is_fit = trips >= _FEWEST_ROUNDS * depth and depth * size_of(simple.loop) <= _MAX_ROUND
        if is_fit and 0 < size <= room:
            plans[simple.header], room = shelves, room - size
    for header, shelves in plans.items():
        simple = simple_loop_at(graph.cfg(), header)
        _StagedLoop(graph, simple, shelves).build()
        graph.group_size = axes[0].size * axes[1].size, 1, 1


def _shared_reads(simple: SimpleLoop, shared: set[Node]) -> dict[JavaKind, list[ReadNode]]:
    """Return those of the shared values that a work-item can read for any iteration."""
    found: dict[JavaKind, list[ReadNode]] = {}
    for node in simple.early:
        is_shared = node in shared and node.home is simple.body and node.kind is not OBJECT
        if is_shared and isinstance(node, ReadNode) and node.location == READ_ONLY_LOCATION:
            found.setdefault(node.element, []).append(node)
    return found


class _StagedLoop:
    """Builds a loop that runs a round in each trip, and puts it before the original."""

    def __init__(self, graph: Graph, simple: SimpleLoop, shelves: list[_Shelf]) -> None:
        self._graph, self._simple, self._shelves = graph, simple, shelves
        self._depth = shelves[0].depth
        self._preheader = ensure_preheader(simple.loop)
        self._starts: dict[Node, Node] = {
            phi: phi.values[self._preheader] for phi in simple.header.phis()
        }

    def build(self) -> None:
        simple, preheader, depth = self._simple, self._preheader, self._depth
        total = (simple.constant_trips() or 0) // depth * depth
        b = Builder.at(self._graph, preheader.terminator)
        zero = b.constant(INT, 0)
        b.add(BarrierNode())  # In an outer loop, the others may still be reading the last round's.
        self._store(b, zero, self._fetch(b, zero))
        ends = simple.inductions_after(b, self._starts, constant(INT, total))
        loop, done = Block(), Block()
        passed = open_phi(loop, preheader, zero)
        twins = {phi: open_phi(loop, preheader, start) for phi, start in self._starts.items()}
        preheader.redirect(simple.header, loop)
        b = Builder(self._graph, loop, position=simple.counter.test.position)
        following = b.add(IntegerAddNode(passed, constant(INT, depth)))
        b.add(BarrierNode())
        ahead = b.add(IntrinsicNode(Intrinsic.MIN, [following, constant(INT, total - depth)]))
        fetched = self._fetch(b, ahead)
        values: dict[Node, Node] = dict(twins.items())
        for row in range(depth):
            *_, values = simple.repeat(b, values, 1, self._reader(b, passed, row))
        self._store(b, following, fetched)
        loop.insert(IfNode(b.add(IntegerLessThanNode(following, constant(INT, total))), loop, done))
        done.insert(GotoNode(simple.header))
        passed.set_value(loop, following)
        for phi in simple.header.phis():
            twins[phi].set_value(loop, values[phi])
            phi.set_value(done, ends.get(phi, values[phi]))

    def _fetch(self, b: Builder, passed: Node) -> list[_Fetch]:
        """Make this work-item's reads for the round that starts after so many iterations."""
        fetches = []
        for shelf in self._shelves:
            own = b.add(IntegerAddNode(passed, shelf.sharer.coordinate))
            for row in range(0, self._depth, shelf.sharer.size):
                number = IntegerAddNode(own, constant(INT, row))
                iteration = Iteration(self._simple.inductions_after(b, self._starts, number))
                for node in self._simple.sources_of(shelf.reads):
                    iteration[node] = b.add(iteration.copy_of(node))
                fetches.append(_Fetch(shelf, row, iteration))
        return fetches

    def _first_row(self, passed: Node) -> Node:
        return AndNode(passed, constant(INT, self._depth))  # That is a power of two.

    def _store(self, b: Builder, passed: Node, fetches: list[_Fetch]) -> None:
        for shelf, row, iteration in fetches:
            own = IntegerAddNode(self._first_row(passed), shelf.sharer.coordinate)
            address, location = b.add(shelf.address(own)), GroupAddressNode.location(shelf.variable)
            for read in shelf.reads:
                offset = shelf.offset(row, read)
                b.add(WriteNode(shelf.element, address, offset, iteration[read], False, location))

    def _reader(self, b: Builder, passed: Node, row: int) -> Callable[[Node, int, Iteration], Node]:
        """Return what emits the nodes of one of a round's iterations."""
        staged: dict[Node, Node] = {}
        for shelf in self._shelves:
            address = b.add(shelf.address(self._first_row(passed)))
            location = GroupAddressNode.location(shelf.variable)
            for read in shelf.reads:
                offset = shelf.offset(row, read)
                staged[read] = b.add(ReadNode(shelf.element, address, offset, False, location))
        return lambda node, _, iteration: staged.get(node) or b.add(iteration.copy_of(node))
