"""Keeps an element or a field in a variable for a stretch of code, and stores it at the end."""

from __future__ import annotations

from collections.abc import Collection

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.graph.ssa import SSAVariable
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.convert import narrow
from graal_py.nodes.logic import equals
from graal_py.nodes.objects import LoadFieldNode, LoadIndexedNode, StoreFieldNode, StoreIndexedNode
from graal_py.nodes.values import constant

_Load = LoadIndexedNode | LoadFieldNode


def promote(
    graph: Graph, element: _Load, accesses: Collection[Node], start: Block, end: Block
) -> Block:
    """Replace an element's accesses between two blocks, and return the block that now ends that.

    `element` is a loose read that is safe at the end of `start`. Nothing else may touch the element
    meanwhile. It is stored only if the code did so, since another thread may own it otherwise.
    """
    kind = element.field.kind if isinstance(element, LoadFieldNode) else element.element
    value, is_stored = SSAVariable(element.kind), SSAVariable(INT)
    value.at_end[start] = start.insert(element, start.terminator)
    is_stored.at_end[start] = graph.add_constant(constant(INT, 0))
    known: dict[Node, Node | None] = {}  # For each read, what its own block has stored before it.
    for node in filter(accesses.__contains__, graph.nodes(Node)):
        if isinstance(node, StoreIndexedNode | StoreFieldNode):
            stored = Builder.at(graph, node).add(narrow(node.value, kind))
            value.at_end[node.home] = stored
            is_stored.at_end[node.home] = graph.add_constant(constant(INT, 1))
            node.home.remove(node)
        else:
            known[node] = value.at_end.get(node.home)
    found = {read: stored or value.value_at_start(read.home) for read, stored in known.items()}
    store = _store_to(element, value.value_at_end(end))
    is_unchanged = equals(is_stored.value_at_end(end), 0)

    storing, after = Block(), Block()
    after.take_tail(end.terminator)
    end.insert(IfNode(Builder(graph, end).add(is_unchanged), after, storing))
    storing.insert(store)
    storing.insert(GotoNode(after))
    for read, replacement in reversed(found.items()):  # A replacement may be an earlier read.
        graph.replace(read, replacement)
    return after


def _store_to(place: _Load, value: Node) -> Node:
    if isinstance(place, LoadFieldNode):
        return StoreFieldNode(place.object, place.field, value)
    return StoreIndexedNode(place.element, place.array, place.index, value)
