"""Fences are put around the publication of new objects to other work-items.

A thread that gets a reference through a race must still see the object's header, an array's length
and the final fields (JLS 17.5). So a release goes before a store that may show a new object to
other work-items. The reader needs an acquire too, although its accesses depend on the reference:
a GPU's cache may hold the object's memory from before it was made, for the sake of a neighbour.

A program that keeps each new object to the work-item that made it gets no fence.
"""

from __future__ import annotations

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.meta.kinds import LONG, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.memory import (
    READ_ONLY_LOCATION,
    AcquiredNode,
    AddressNode,
    HeapBaseNode,
    ReadNode,
    ReleaseNode,
    WriteNode,
)
from graal_py.nodes.objects import (
    Allocating,
    LoadFieldNode,
    LoadIndexedNode,
    StoreFieldNode,
    StoreIndexedNode,
)
from graal_py.nodes.values import ConstantNode
from graal_py.program import Program
from graal_py_hotspot_hsail.compiler.points_to import OLD, PointsTo
from graal_py_hotspot_hsail.memory.config import HeapHeader


def order_publication(program: Program) -> None:
    """Release before each plain store that may publish, and acquire what plain loads may find."""
    graphs = [unit.graph for unit in program.units()]
    if not any(graph.has(Allocating) for graph in graphs):
        return
    targets = PointsTo(program)
    shared = _shared_objects(targets)
    if not (published := shared & ~OLD):
        return
    stores, clones = set(), 0
    for node, holder, _, value in targets.stores:
        if value.kind is not OBJECT:  # These bytes may be a reference that nothing has acquired.
            clones |= targets[holder]
        elif targets[holder] & shared and targets[value] & published and _is_plain(node):
            stores.add(node)
    loads = {
        load.node
        for load in targets.loads
        if load.node.kind is OBJECT and _is_plain(load.node)
        if targets.found_by(load, targets[load.holder] & (shared | clones)) & published
    }
    for graph in graphs:
        for block in graph.blocks():
            _release(graph, block, stores)
        if own := [node for node in graph.nodes(Node) if node in loads]:
            _acquire(graph, own)


def _shared_objects(targets: PointsTo) -> int:
    """Return the objects that more than one work-item may reach."""
    shared, before = OLD, 0
    while shared != before:
        before = shared
        for store in targets.stores:
            # References go as plain bytes only into a clone, which is a new object.
            if targets[store.holder] & (shared if store.value.kind is OBJECT else shared & ~OLD):
                shared |= targets[store.value]
    return shared


def _is_plain(access: Node) -> bool:
    """Tell whether an access orders nothing by itself, as volatile and atomic ones do."""
    match access:
        case LoadFieldNode(_, field) | StoreFieldNode(_, field):
            return not field.is_volatile
        case ReadNode() | WriteNode():
            return not access.volatile
    return isinstance(access, LoadIndexedNode | StoreIndexedNode)


def _acquire(graph: Graph, loads: list[Node]) -> None:
    first = next(node for node in graph.entry.nodes() if not isinstance(node, ConstantNode))
    b = Builder(graph, graph.entry, first)
    heap = b.add(HeapBaseNode())
    old_top = ReadNode(LONG, heap, HeapHeader.OLD_TOP, location=READ_ONLY_LOCATION)
    first_new = b.add(AddressNode(heap, old_top, 1))
    for load in loads:
        users = list(load.usages)
        b = Builder(graph, load.home, load.next, load.position)
        acquired = b.add(AcquiredNode(load, first_new))
        for user in users:
            user.replace_input(load, acquired)


def _release(graph: Graph, block: Block, publishing: set[Node]) -> None:
    """Add the releases of one block, but none for stores into objects that are still unseen."""
    unseen: set[Node] = set()
    for node in block.nodes():
        inputs = node.inputs()
        if isinstance(node, StoreFieldNode | StoreIndexedNode) and inputs[0] in unseen:
            unseen.discard(node.value)  # It may be loaded again, under another name.
            continue
        if node in publishing:
            Builder.at(graph, node).add(ReleaseNode())
        if isinstance(node, Allocating):
            unseen.add(node)
        else:
            unseen.difference_update(inputs)
