"""Finds the places up to which a work-item has had no effect, so that it could start again.

A store to an object that the work-item made is no effect. Nor, if repeats are allowed, is a store
of a primitive whose location the work-item has not read before. A second run then sees what the
first saw, and stores the same values again (the idempotent regions of de Kruijf and others, 2012).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import OBJECT
from graal_py.nodes.calls import DeepInvokeNode, InvokeNode
from graal_py.nodes.control import RaiseNode, TrapNode, UnwindNode
from graal_py.nodes.locations import place_of
from graal_py.nodes.memory import (
    ANY_LOCATION,
    AtomicNode,
    HeapBaseNode,
    ReadNode,
    WriteNode,
    base_of,
)
from graal_py.nodes.objects import LoadFieldNode, LoadIndexedNode, StoreFieldNode, StoreIndexedNode
from graal_py.nodes.values import NullConstantNode
from graal_py.phases.webs import find_open_webs, reachable
from graal_py.program import Program, Unit
from graal_py_hotspot_hsail.jvm.inplace.nodes import Action, RequestNode

Leaving = RequestNode | DeepInvokeNode | RaiseNode | UnwindNode | TrapNode
States = dict[Node, bool]  # Each node that can be reached, and whether an effect may come before.


def is_poll(node: Node) -> bool:
    return isinstance(node, RequestNode) and node.action is Action.CONTINUE


def trace_effects(program: Program, allows_repeats: bool) -> dict[Unit, States]:
    """Follow the effects through all calls."""
    entered_dirty: set[Unit] = set()  # Some call of these may follow an effect.
    effectful: set[Unit] = set()

    def has_effect(call: InvokeNode) -> bool:
        return program.function(call.method) in effectful

    graphs = {unit: Effects(unit.graph, allows_repeats, has_effect) for unit in program.units()}
    known, states = -1, {}
    while known < len(entered_dirty) + len(effectful):
        known = len(entered_dirty) + len(effectful)
        for unit, effects in graphs.items():
            states[unit] = effects.trace(unit in entered_dirty)
            for node, is_dirty in states[unit].items():
                if is_dirty and isinstance(node, InvokeNode):
                    entered_dirty.add(program.function(node.method))
                is_served = isinstance(node, RequestNode) and not is_poll(node)
                if node in effects or (is_dirty and is_served):
                    effectful.add(unit)
    return states


def trace_alone(graph: Graph, also_own: Iterable[Node] = ()) -> States:
    """Follow the effects through one graph, whose calls all count. It may own some more objects."""
    return Effects(graph, allows_repeats=True, also_own=also_own).trace(False)


def trace_iteration(graph: Graph, loop: Loop[Block]) -> States:
    """Follow the effects of one iteration, for which any object that it did not make is foreign."""
    effects = Effects(graph, allows_repeats=False)
    effects.own = {
        member
        for web in find_open_webs(graph)
        if all(member.home in loop.blocks for member in web)
        and not any(member in loop.header.phis() for member in web)
        for member in web
    } & effects.own
    return effects.trace(False, loop)


class Effects:
    """Holds the nodes of one graph that are effects. Only a kernel's own stores may be repeated."""

    def __init__(
        self,
        graph: Graph,
        allows_repeats: bool,
        has_effect: Callable[[InvokeNode], bool] = lambda call: True,
        also_own: Iterable[Node] = (),
    ) -> None:
        self._graph = graph
        self._has_effect = has_effect
        self.own = own_objects(graph).union(also_own)
        self.own |= _parts_of(graph, self.own)
        self._repeatable = self._find_repeatable() if allows_repeats and graph.is_kernel else set()

    def __contains__(self, node: Node) -> bool:
        match node:
            case StoreFieldNode(holder) | StoreIndexedNode(_, holder):
                return holder not in self.own and node not in self._repeatable
            case WriteNode(address=address) | AtomicNode(address=address):
                base = base_of(address)
                return not isinstance(base, HeapBaseNode) and base not in self.own
        return isinstance(node, InvokeNode) and self._has_effect(node)

    def _find_repeatable(self) -> set[Node]:
        reads: dict[object, list[Block]] = defaultdict(list)
        stores: dict[Node, object] = {}
        for node in self._graph.nodes(Node):
            place = place_of(node)
            match node:
                case LoadFieldNode(holder) | LoadIndexedNode(_, holder) if holder not in self.own:
                    reads[place.location if place else ANY_LOCATION].append(node.home)
                case ReadNode() | AtomicNode() | InvokeNode() if not isinstance(node, Leaving):
                    reads[ANY_LOCATION].append(node.home)
                case StoreFieldNode() | StoreIndexedNode() if place and place.kind is not OBJECT:
                    stores[node] = place.location
        after = {at: reachable(reads[at] + reads[ANY_LOCATION], None) for at in {*stores.values()}}
        return {store for store, location in stores.items() if store.home not in after[location]}

    def trace(self, is_dirty_at_entry: bool, loop: Loop[Block] | None = None) -> States:
        """Walk the graph, or one iteration of a loop.

        A path ends where it leaves without an effect, as it is handed back.
        """
        entry, states = loop.header if loop else self._graph.entry, {}
        at_start, pending = {entry: is_dirty_at_entry}, [entry]
        while pending:
            block = pending.pop()
            is_dirty = at_start[block]
            for node in block.nodes():
                states[node] = is_dirty
                if isinstance(node, Leaving) and not is_dirty and not is_poll(node):
                    break
                is_dirty = is_dirty or node in self
            else:
                for successor in block.successors:
                    if loop and (successor is entry or successor not in loop.blocks):
                        continue
                    if successor not in at_start or is_dirty > at_start[successor]:
                        at_start[successor] = is_dirty
                        pending.append(successor)
        return states


def _parts_of(graph: Graph, own: set[Node]) -> set[Node]:
    """Return the reads from some objects that can only give others of them, like `Random.seed`."""
    mixed = {store.field for store in graph.nodes(StoreFieldNode) if store.value not in own}
    return {
        load
        for load in graph.nodes(LoadFieldNode)
        if load.kind is OBJECT and load.object in own and load.field not in mixed
    }


def own_objects(graph: Graph) -> set[Node]:
    """Return the values that are objects made in this graph. Only an effect can publish one.

    A phi may also take what a request returns, since only a path with an effect gets past that.
    """
    own = {member for web in find_open_webs(graph) for member in web}
    pending = [member for member in own if isinstance(member, PhiNode)]
    for phi in pending:
        strangers = (value for value in phi.inputs() if value not in own)
        if phi in own and not all(isinstance(v, NullConstantNode | Leaving) for v in strangers):
            own.remove(phi)
            pending += [user for user in phi.usages if isinstance(user, PhiNode)]
    return own
