"""Tells whether a loop's iterations may make their stores in any order, and speculates on that.

Each array that the loop writes must be touched only at one index, which moves with the counter.
Arrays that are touched elsewhere are taken to be others, and a speculation checks that.
"""

from __future__ import annotations

from itertools import product

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.loops.counters import Counter
from graal_py.loops.hoisting import preconditions
from graal_py.loops.invariance import Invariants
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.locations import written_by
from graal_py.nodes.logic import LogicNegationNode, ObjectEqualsNode
from graal_py.nodes.memory import AccessNode, PrivateAddressNode
from graal_py.nodes.objects import (
    InstanceOfNode,
    LoadFieldNode,
    LoadHubNode,
    LoadIndexedNode,
    StoreFieldNode,
    StoreIndexedNode,
)
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import own_objects
from graal_py_hotspot_hsail.jvm.mirror.phases.hoisting import move_before

_Access = LoadIndexedNode | StoreIndexedNode


class RowStores:
    """`effects` has all the graph's writes and raw accesses, but for those to its own memory."""

    def __init__(
        self, graph: Graph, cfg: ControlFlowGraph[Block], loop: Loop[Block], counter: Counter
    ) -> None:
        self._graph, self._cfg, self._loop, self._counter = graph, cfg, loop, counter
        self._invariants, own = Invariants(loop), own_objects(graph)
        self.effects = [
            node
            for node in graph.nodes(Node)
            if written_by(node) is not None or isinstance(node, AccessNode)
            if not (isinstance(node, AccessNode) and isinstance(node.address, PrivateAddressNode))
            if not (isinstance(node, StoreFieldNode | StoreIndexedNode) and node.inputs()[0] in own)
        ]
        stores = [n for n in self.effects if isinstance(n, StoreIndexedNode) and self.is_inside(n)]
        accesses = [n for n in graph.nodes(Node) if isinstance(n, _Access) and n.array not in own]
        # In each of these pairs, the second access must be to another array.
        self._rivals = [
            (store, other)
            for store, other in product(stores, accesses)
            if other.element is store.element and other.index is not store.index
        ]

    def is_inside(self, node: Node) -> bool:
        return node.home in self._loop.blocks

    def has_plain_counter(self) -> bool:
        """Tell whether the header counts an int up by one, to a limit from before the loop."""
        counter = self._counter
        return (
            counter.step == 1
            and counter.phi.kind is INT
            and counter.test.home is self._loop.header
            and not self.is_inside(counter.limit)
        )

    def are_independent(self) -> bool:
        """Tell whether the loop's only effects are stores that no other iteration can notice."""
        return all(map(self._stores_along, filter(self.is_inside, self.effects))) and all(
            self._can_tell_apart(*pair) for pair in self._rivals
        )

    def _stores_along(self, effect: Node) -> bool:
        if not isinstance(effect, StoreIndexedNode):
            return False
        is_along = self._counter.leads(effect.index, self._invariants.__contains__)
        return is_along and self._can_bring_out(effect.array)

    def _can_bring_out(self, value: Node) -> bool:
        """Tell whether a value could be had before the loop, whichever branch it lies in."""
        if not self.is_inside(value):
            return True
        if isinstance(value, LoadFieldNode | LoadIndexedNode):
            users = filter(self.is_inside, value.inputs()[0].usages)
            needs_no_cast = not any(isinstance(u, InstanceOfNode | LoadHubNode) for u in users)
        else:
            needs_no_cast = preconditions(value) == []
        is_fixed = value in self._invariants and needs_no_cast
        return is_fixed and all(map(self._can_bring_out, value.inputs()))

    def _can_tell_apart(self, store: StoreIndexedNode, other: _Access) -> bool:
        is_known = self.is_inside(other) or self._cfg.dominates(other.array.home, self._loop.header)
        return is_known and other.array is not store.array

    def speculate_apart(self, preheader: Block) -> None:
        """Stop if an array that the loop writes is one that is touched elsewhere."""
        for store, _ in self._rivals:
            self._bring_out(store.array, preheader.terminator)
        for store, other in self._rivals:
            place = other if self.is_inside(other.array) else preheader.terminator
            differ = LogicNegationNode(ObjectEqualsNode(store.array, other.array))
            Builder.at(self._graph, place).add(SpeculationNode(differ))

    def _bring_out(self, value: Node, place: Node) -> None:
        if self.is_inside(value):
            for each in value.inputs():
                self._bring_out(each, place)
            move_before(self._graph, value, place)
