"""Lowers the updates that `graal_py.api.Atomic` makes to the elements of arrays."""

from __future__ import annotations

from collections.abc import Iterable

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import ZeroExtendNode
from graal_py.nodes.memory import AddressNode, AtomicNode, Update
from graal_py.nodes.objects import UpdateIndexedNode
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig

_COMMUTATIVE = (Update.ADD, Update.MIN, Update.MAX)


def lower_updates(config: HotSpotVMConfig, graph: Graph) -> None:
    """Lower the updates of arrays in the heap, so that later phases need know only AtomicNodes."""
    for update in graph.nodes(UpdateIndexedNode):
        lowered = lower_update(update, update.array, config.elements_offset(update.element))
        graph.replace(update, Builder.at(graph, update).add(lowered))


def lower_update(node: UpdateIndexedNode, array: Node, base_offset: int) -> AtomicNode:
    address = AddressNode(array, ZeroExtendNode(node.index), node.element.size)
    return AtomicNode(node.update, node.element, address, base_offset, node.values, False, True)


def only_accumulate(arrays: Iterable[Node]) -> bool:
    """Tell whether no work-item looks at what any update of some arrays has found.

    Nobody can then tell in which order the updates came, so they need no fences, which are slow on
    a GPU. The arrays must be all the names that their elements have.
    """
    users = (user for array in arrays for user in array.usages)
    updates = (user for user in users if isinstance(user, UpdateIndexedNode))
    return all(update.update in _COMMUTATIVE and not update.usages for update in updates)
