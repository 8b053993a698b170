"""Finds the rows of a kernel that works on a matrix, as `id / width` and `id % width` show them."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.nodes.integer import AndNode, DivisionNode, RightShiftNode, UnsignedRightShiftNode
from graal_py.nodes.values import BinaryNode, IntegerConstantNode, WorkItemIdNode

_LONGEST_ROW = 1 << 30


def note_rows(graph: Graph) -> None:
    """Record a kernel's row lengths, so that a device can keep each gang within one row."""
    if graph.is_kernel:
        lengths = map(row_length, graph.nodes(BinaryNode))
        graph.row_lengths = tuple(dict.fromkeys(filter(None, lengths)))


def row_length(node: Node) -> int | None:
    """Return the constant, if a node is the quotient or remainder of the work-item's id by it."""
    match node:
        case DivisionNode(WorkItemIdNode(), IntegerConstantNode(divisor)):
            length = divisor
        case RightShiftNode(WorkItemIdNode()) | UnsignedRightShiftNode(WorkItemIdNode()):
            length = 1 << (node.count or 0)
        case AndNode(WorkItemIdNode(), IntegerConstantNode(mask)) if not mask & mask + 1:
            length = mask + 1
        case _:
            return None
    return length if 1 < length <= _LONGEST_ROW else None
