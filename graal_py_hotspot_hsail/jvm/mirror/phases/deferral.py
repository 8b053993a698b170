"""Logs the stores of references into the JVM's own objects, for the JVM to make after the launch.

Such a store needs the collector's barriers, and its value may be an object that only the card has
so far. So the mirror never sees it, and a thread's later reads look in that thread's log first.
Other work-items see the old value, as Java allows unless they synchronise.

The JVM supplies the logs only after a work-item has stopped, since most kernels need none.
"""

from __future__ import annotations

from collections.abc import Hashable

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.java.context import Context
from graal_py.java.parser import inline_routine
from graal_py.java.streams import is_stream_part
from graal_py.meta.kinds import LONG, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.integer import IntegerAddNode, IntegerSubNode
from graal_py.nodes.logic import IsNullNode, LogicNegationNode
from graal_py.nodes.memory import AddressNode, ReadNode, base_of
from graal_py.nodes.objects import (
    LoadFieldNode,
    LoadIndexedNode,
    NewInstanceNode,
    StoreFieldNode,
    StoreIndexedNode,
)
from graal_py.nodes.values import constant
from graal_py.phases.webs import follows, reachable
from graal_py.program import Program, Unit
from graal_py_hotspot_hsail.jvm.inplace.constants import LiveConstants
from graal_py_hotspot_hsail.jvm.inplace.nodes import AddressOfNode, SpeculationNode
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import add_alternative
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import own_objects
from graal_py_hotspot_hsail.jvm.inplace.phases.scratch import reference_offset
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.jvm.mirror.phases.synchronization import may_release
from graal_py_hotspot_hsail.jvm.mirror.phases.translation import is_in_scratch, is_on_card
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig

_ENTRY = "graalpy/vm/live/DeferredStore"

_Store = StoreFieldNode | StoreIndexedNode


def defer_reference_stores(
    program: Program,
    context: Context,
    config: HotSpotVMConfig,
    heap: LiveConstants,
    workspace: Workspace,
) -> None:
    if may_release(program):
        return
    stores = {unit: _doubtful_stores(unit.graph) for unit in program.units()}
    locations = {_location(store) for found in stores.values() for store in found}
    for unit, later in _find_what_follows(program, stores).items():
        log = _Log(context, config, heap, workspace, unit.graph)
        for load in [node for node in later if _may_read(node, locations)]:
            log.consult_at(load)
        for store in stores[unit]:
            log.defer(store)


def _doubtful_stores(graph: Graph) -> list[_Store]:
    """Return the stores of references whose holders may be the JVM's."""
    own = own_objects(graph)
    stores = (node for node in graph.nodes(Node) if isinstance(node, _Store))
    return [
        store
        for store in stores
        if store.value.kind is OBJECT and store.inputs()[0] not in own and not _is_of_result(store)
    ]


def _is_of_result(store: _Store) -> bool:
    """Tell whether a store is a stream's own. Only `setAll` fills one of the program's arrays."""
    methods = [at.method for at in store.position.chain()] if store.position else []
    is_own = bool(methods) and is_stream_part(methods[0].holder)
    return is_own and all(method.name != "setAll" for method in methods)


def _location(access: _Store | LoadFieldNode | LoadIndexedNode) -> Hashable:
    return access.field if isinstance(access, LoadFieldNode | StoreFieldNode) else access.element


def _may_read(node: Node, locations: set[Hashable]) -> bool:
    if isinstance(node, LoadFieldNode | LoadIndexedNode):
        return _location(node) in locations
    if not isinstance(node, ReadNode) or is_on_card(node.address):
        return False
    return node.kind is OBJECT and base_of(node.address).kind is OBJECT


def _find_what_follows(
    program: Program, stores: dict[Unit, list[_Store]]
) -> dict[Unit, list[Node]]:
    """Return the nodes of each unit that may run after one of some stores."""
    storing = program.callers_of(lambda unit: bool(stores[unit]))
    later: dict[Unit, list[Node]] = {}
    entered_late: list[Unit] = []
    for unit, found in stores.items():
        calls = [c for c in unit.graph.nodes(InvokeNode) if program.function(c.method) in storing]
        sources: list[Node] = [*found, *calls]
        blocks = reachable((to for source in sources for to in source.home.successors), None)
        later[unit] = [
            node
            for node in unit.graph.nodes(Node)
            if node.home in blocks or any(follows(source, node) for source in sources)
        ]
        entered_late += [
            program.function(call.method) for call in later[unit] if isinstance(call, InvokeNode)
        ]
    for unit in entered_late:
        later[unit] = list(unit.graph.nodes(Node))
        entered_late += [callee for callee in unit.successors if callee not in entered_late]
    return later


class _Log:
    """Gives the accesses of one graph their other ways, which go through the thread's log."""

    def __init__(
        self,
        context: Context,
        config: HotSpotVMConfig,
        heap: LiveConstants,
        workspace: Workspace,
        graph: Graph,
    ) -> None:
        self._context, self._config, self._heap = context, config, heap
        self._workspace, self._graph = workspace, graph

    def _logs(self) -> Node:
        return self._workspace.slot(OBJECT, "logs", 0)

    def _place(self, access: Node) -> tuple[Node, Node]:
        """Return the holder and the offset."""
        if not isinstance(access, ReadNode):
            return access.inputs()[0], reference_offset(self._config, self._heap, access)
        holder, start = base_of(access.address), access.address
        address = start if isinstance(start, AddressNode) else AddressOfNode(start)
        distance = IntegerSubNode(address, AddressOfNode(holder))
        return holder, IntegerAddNode(distance, constant(LONG, access.offset))

    def _call_instead(self, access: Node, condition: Node, name: str, *rest: Node) -> InvokeNode:
        call = InvokeNode(self._context.meta.routine(f"{_ENTRY}.{name}"), [self._logs(), *rest])
        add_alternative(self._graph, access, condition, call)
        return call

    def _inline(self, call: InvokeNode) -> None:
        inline_routine(self._context, self._graph, call, call.method, call.inputs())

    def consult_at(self, load: Node) -> None:
        has_logs = LogicNegationNode(IsNullNode(self._logs()))
        self._inline(self._call_instead(load, has_logs, "read", *self._place(load)))

    def defer(self, store: _Store) -> None:
        holder, offset = self._place(store)
        is_real = LogicNegationNode(is_in_scratch(self._workspace, AddressOfNode(holder)))
        entry = NewInstanceNode(self._context.meta.lookup(_ENTRY))
        call = self._call_instead(store, is_real, "add", entry, holder, offset, store.value)
        has_logs = LogicNegationNode(IsNullNode(self._logs()))
        Builder.at(self._graph, call).add(SpeculationNode(has_logs))
        self._inline(call)
