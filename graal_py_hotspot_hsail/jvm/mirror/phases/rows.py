"""Shares the loop of a work-item among several of the card's threads, where each runs along a row.

A task is often a row, so a job has only some thousands of items, whose neighbours lie far apart in
memory. Thread `t` of an item's `n` takes every `n`-th iteration from the `t`-th on. The host picks
`n` at each launch. All the threads repeat what comes before the loop, so that must have no effect.

The iterations must be independent. So each array that the loop writes is touched only at one index,
which moves with the counter. Arrays that are touched elsewhere are taken to be others, and a
speculation checks that.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode, PureNode
from graal_py.graph.stamps import Stamp
from graal_py.loops.counters import Counter, find_counters
from graal_py.loops.hoisting import preconditions
from graal_py.loops.invariance import Invariants
from graal_py.loops.shape import ensure_preheader, latches
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.integer import (
    AndNode,
    IntegerAddNode,
    LeftShiftNode,
    UnsignedRightShiftNode,
)
from graal_py.nodes.locations import written_by
from graal_py.nodes.logic import IntegerLessThanNode, LogicNegationNode, ObjectEqualsNode
from graal_py.nodes.memory import AccessNode, PrivateAddressNode
from graal_py.nodes.objects import (
    Allocating,
    InstanceOfNode,
    LoadFieldNode,
    LoadHubNode,
    LoadIndexedNode,
    StoreFieldNode,
    StoreIndexedNode,
)
from graal_py.nodes.values import WorkItemIdNode, constant
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode, StopNode
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import own_objects
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.jvm.mirror.phases.hoisting import move_before

_MOST_THREADS = 1 << 16  # The host gives an item fewer.

_Access = LoadIndexedNode | StoreIndexedNode


@dataclass
class Rows:
    are_spread: bool = False


def spread_rows(rows: Rows, workspace: Workspace, graph: Graph) -> None:
    cfg = graph.cfg()
    if graph.is_kernel:
        for loop in (loop for loop in cfg.loops if loop.parent is None):
            for counter in find_counters(cfg, loop):
                if (row := _Row(graph, cfg, loop, counter)).is_parallel():
                    row.spread(workspace)
                    rows.are_spread = True
                    return


class _Row:
    def __init__(
        self, graph: Graph, cfg: ControlFlowGraph[Block], loop: Loop[Block], counter: Counter
    ) -> None:
        self._graph, self._cfg, self._loop, self._counter = graph, cfg, loop, counter
        self._invariants, own = Invariants(loop), own_objects(graph)
        self._effects = [
            node
            for node in graph.nodes(Node)
            if written_by(node) is not None or isinstance(node, AccessNode)
            if not (isinstance(node, AccessNode) and isinstance(node.address, PrivateAddressNode))
            if not (isinstance(node, StoreFieldNode | StoreIndexedNode) and node.inputs()[0] in own)
        ]
        stores = [node for node in self._effects if isinstance(node, StoreIndexedNode)]
        accesses = [n for n in graph.nodes(Node) if isinstance(n, _Access) and n.array not in own]
        # In each of these pairs, the second access must be to another array.
        self._rivals = [
            (store, other)
            for store, other in product(stores, accesses)
            if other.element is store.element and other.index is not store.index
        ]

    def _is_inside(self, node: Node) -> bool:
        return node.home in self._loop.blocks

    def is_parallel(self) -> bool:
        loop, counter = self._loop, self._counter
        exits = [(b, to) for b in loop.blocks for to in b.successors if to not in loop.blocks]
        nodes = [node for block in loop.blocks for node in block.nodes()]
        return (
            counter.step == 1
            and counter.phi.kind is INT
            and not self._is_inside(counter.limit)
            and loop.header.phis() == [counter.phi]
            and counter.test.home is loop.header
            and all(isinstance(node, PureNode) for node in loop.header.body())
            and all(b is loop.header or isinstance(to.terminator, StopNode) for b, to in exits)
            and all(self._is_inside(user) for node in nodes for user in node.usages)
            and all(
                self._is_inside(n) for n in self._graph.nodes(Node) if isinstance(n, Allocating)
            )
            and bool(self._effects)
            and all(map(self._stores_along, self._effects))
            and all(self._can_tell_apart(*pair) for pair in self._rivals)
        )

    def _stores_along(self, effect: Node) -> bool:
        if not (isinstance(effect, StoreIndexedNode) and self._is_inside(effect)):
            return False
        is_along = self._counter.leads(effect.index, self._invariants.__contains__)
        return is_along and self._can_bring_out(effect.array)

    def _can_bring_out(self, value: Node) -> bool:
        """Tell whether a value could be had before the loop, whichever branch it lies in."""
        if not self._is_inside(value):
            return True
        if isinstance(value, LoadFieldNode | LoadIndexedNode):
            users = filter(self._is_inside, value.inputs()[0].usages)
            needs_no_cast = not any(isinstance(u, InstanceOfNode | LoadHubNode) for u in users)
        else:
            needs_no_cast = preconditions(value) == []
        is_fixed = value in self._invariants and needs_no_cast
        return is_fixed and all(map(self._can_bring_out, value.inputs()))

    def _can_tell_apart(self, store: StoreIndexedNode, other: _Access) -> bool:
        is_known = self._is_inside(other) or self._cfg.dominates(
            other.array.home, self._loop.header
        )
        return is_known and other.array is not store.array

    def _bring_out(self, value: Node, place: Node) -> None:
        if self._is_inside(value):
            for each in value.inputs():
                self._bring_out(each, place)
            move_before(self._graph, value, place)

    def spread(self, workspace: Workspace) -> None:
        graph, counter, before = self._graph, self._counter, ensure_preheader(self._loop)
        b = Builder.at(graph, before.terminator)
        for store, _ in self._rivals:
            self._bring_out(store.array, before.terminator)
        for store, other in self._rivals:
            at = Builder.at(graph, other) if self._is_inside(other.array) else b
            at.add(SpeculationNode(LogicNegationNode(ObjectEqualsNode(store.array, other.array))))
        for bound in (counter.start, counter.limit):  # Or the counter might wrap.
            b.add(
                SpeculationNode(IntegerLessThanNode(bound, constant(INT, INT.max - _MOST_THREADS)))
            )

        for id in graph.nodes(WorkItemIdNode):
            item = UnsignedRightShiftNode(WorkItemIdNode(), workspace.fixed("ROW_SHIFT", INT))
            graph.replace(id, Builder.at(graph, id).add(item))
        threads = b.add(LeftShiftNode(constant(INT, 1), workspace.fixed("ROW_SHIFT", INT)))
        thread = AndNode(WorkItemIdNode(), IntegerAddNode(threads, constant(INT, -1)))
        phi, (latch,) = counter.phi, latches(self._loop)
        _widen(phi)
        phi.set_value(before, b.add(IntegerAddNode(phi.values[before], thread)))
        phi.set_value(latch, Builder.at(graph, latch.terminator).add(IntegerAddNode(phi, threads)))


def _widen(counter: PhiNode) -> None:
    """Let a counter step far beyond its limit."""
    counter.stamp = Stamp(INT, counter.stamp.low, INT.max)
