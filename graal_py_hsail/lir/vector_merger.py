"""Merges adjacent loads, or adjacent stores, into one `ld_v2`, `st_v4` or the like.

Each access follows its own bounds check, so a group is merged where its last member stands:
by then every check has passed. The earlier members move down, past those checks.

- A load moves with the arithmetic that depends on it. It may not pass a store, which could alias,
  nor anything else that needs its value.
- A store may pass no other access at all. A check that it passes does the store if it fails, so
  that a work-item that throws keeps exactly the stores that came before.
"""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PureNode
from graal_py.meta.kinds import OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GuardNode
from graal_py.nodes.convert import ZeroExtendNode
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.memory import AddressNode, PrivateAddressNode, ReadNode, WriteNode
from graal_py.nodes.values import IntegerConstantNode
from graal_py.phases.guard_lowering import branch_on
from graal_py_hsail.lir.nodes import LaneNode, VectorReadNode, VectorWriteNode

_LENGTHS = (4, 2)
_WINDOW = 64  # The most nodes between a group's first member and its last.

Access = ReadNode | WriteNode


def merge_vectors(graph: Graph) -> None:
    for access in graph.nodes(Node):
        if isinstance(access, Access) and _place(access):
            lanes = _find_lanes(access)
            if lanes and isinstance(access, ReadNode):
                _merge_reads(graph, access, lanes)
            elif lanes:
                _merge_writes(graph, access, lanes)


def _place(access: Access) -> tuple[object, int] | None:
    """Return what adjacent accesses have in common, and this one's offset from that."""
    if (
        access.volatile
        or access.element is OBJECT
        or isinstance(access.address, PrivateAddressNode)
    ):
        return None
    family = type(access), access.element
    match access.address:
        # Both indices have passed a bounds check, so the addition of a small step did not wrap.
        case AddressNode(
            base, ZeroExtendNode(IntegerAddNode(index, IntegerConstantNode(step))), scale
        ):
            return (family, base, index, scale), access.offset + step * scale
        case AddressNode(base, ZeroExtendNode(index), scale):
            return (family, base, index, scale), access.offset
    return (family, access.address), access.offset


def _find_lanes(first: Access) -> list[Access]:
    """Find the longest run of adjacent accesses whose earliest is `first`, in address order."""
    family, origin = _place(first) or (None, 0)
    candidates: dict[int, Access] = {origin: first}
    node = first.next
    for _ in range(_WINDOW):
        if node is None:
            break
        place = _place(node) if isinstance(node, Access) else None
        if isinstance(node, Access) and place and place[0] == family and place[1] not in candidates:
            candidates[place[1]] = node
        elif not _may_pass(first, node):
            break
        node = node.next
    size = first.element.size
    for length in _LENGTHS:
        for start in range(origin, origin - length * size, -size):
            offsets = range(start, start + length * size, size)
            lanes = [candidates[offset] for offset in offsets if offset in candidates]
            if len(lanes) == length and _can_gather(first, lanes):
                return lanes
    return []


def _may_pass(access: Access, node: Node) -> bool:
    if isinstance(node, PureNode | GuardNode | LaneNode):
        return True
    plain_read = isinstance(node, VectorReadNode) or (
        isinstance(node, ReadNode) and not node.volatile
    )
    return plain_read and isinstance(access, ReadNode)


def _span(first: Node, lanes: list[Access]) -> list[Node]:
    """List the nodes from the first member to the last."""
    nodes, missing = [first], len(lanes) - 1
    while missing:
        assert nodes[-1].next is not None
        nodes.append(nodes[-1].next)
        missing -= nodes[-1] in lanes
    return nodes


def _dependents(span: list[Node], lanes: list[Access]) -> list[Node]:
    found: list[Node] = []
    for node in span:
        if any(value in lanes or value in found for value in node.inputs()):
            found.append(node)
    return found


def _can_gather(first: Access, lanes: list[Access]) -> bool:
    span = _span(first, lanes)
    if isinstance(first, WriteNode):
        return all(node in lanes or _may_pass(first, node) for node in span)
    return all(isinstance(node, PureNode) for node in _dependents(span, lanes))


def _merge_reads(graph: Graph, first: Access, lanes: list[Access]) -> None:
    span, lowest = _span(first, lanes), lanes[0]
    dependents, following = _dependents(span, lanes), span[-1].next
    b = Builder(graph, first.home, following, first.position)
    vector = b.add(
        VectorReadNode(lowest.element, lowest.address, lowest.offset, len(lanes), lowest.location)
    )
    for index, read in enumerate(lanes):
        graph.replace(read, b.add(LaneNode(vector, index)))
    for node in dependents:
        b.block.move_here(node, following)


def _merge_writes(graph: Graph, first: Access, lanes: list[Access]) -> None:
    span, lowest = _span(first, lanes), lanes[0]
    values = [write.value for write in lanes if isinstance(write, WriteNode)]
    Builder.at(graph, span[-1]).add(
        VectorWriteNode(lowest.element, lowest.address, lowest.offset, values)
    )
    delayed: list[WriteNode] = []
    for node in span:
        if isinstance(node, WriteNode):
            node.home.remove(node)
            delayed.append(node)
        elif isinstance(node, GuardNode):
            failed = branch_on(graph, node)
            for write in delayed:
                copy = WriteNode(write.element, write.address, write.offset, write.value)
                Builder(graph, failed, failed.last, write.position).add(copy)
