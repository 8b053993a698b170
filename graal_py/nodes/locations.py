"""Tells which accesses may touch the same memory: those of one location, such as a field.

Work-items do not synchronise unless they say so, so each may assume that only its own writes change
what it reads (JLS 17.4). A call, a volatile access, an atomic or a fence may change anything.
"""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable
from typing import NamedTuple

from graal_py.graph.graph import Block
from graal_py.graph.node import ControlNode, Node
from graal_py.meta.kinds import JavaKind
from graal_py.nodes import objects
from graal_py.nodes.control import GuardNode
from graal_py.nodes.memory import ANY_LOCATION, ELEMENTS_LOCATION, ReadNode, WriteNode


class Place(NamedTuple):
    """Says what an access touches. It is equal for accesses of the very same field or element."""

    location: Hashable
    kind: JavaKind
    address: tuple[Node | int, ...]


def place_of(node: Node) -> Place | None:
    """Return the place that a plain read or write touches, or None for any other node."""
    match node:
        case objects.LoadFieldNode(holder, field) | objects.StoreFieldNode(holder, field):
            return None if field.is_volatile else Place(field, field.kind, (holder,))
        case objects.LoadIndexedNode(kind, array, i) | objects.StoreIndexedNode(kind, array, i):
            return Place(kind, kind, (array, i))
        case ReadNode() | WriteNode() if node.location not in (ANY_LOCATION, ELEMENTS_LOCATION):
            return Place(node.location, node.element, (node.address, node.offset))
    return None


def written_by(node: Node) -> Hashable | None:
    """Return the location that a node may change, if any."""
    if node.removable or isinstance(node, GuardNode | ControlNode):
        return None
    if isinstance(node, WriteNode):
        return node.location
    place = place_of(node)
    return place.location if place else ANY_LOCATION


def is_read(node: Node) -> bool:
    """Tell whether a node is a plain read, of a known place or of a raw address."""
    return written_by(node) is None and (isinstance(node, ReadNode) or place_of(node) is not None)


def written_in(blocks: Iterable[Block]) -> set[Hashable]:
    return {written_by(node) for block in blocks for node in block.nodes()}


def survives(place: Place, written: Container[Hashable]) -> bool:
    if isinstance(place.location, JavaKind) and ELEMENTS_LOCATION in written:
        return False
    return place.location not in written and ANY_LOCATION not in written
