"""Defines the graph nodes that only HSAIL has."""

from __future__ import annotations

from dataclasses import field

from graal_py.graph.node import Node, PureNode, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp, widened_stamp
from graal_py.meta.kinds import FLOAT, JavaKind
from graal_py.nodes.memory import ANY_LOCATION
from graal_py_hsail.asm.instructions import Opcode


@node
class NativeMathNode(PureNode):
    """Computes `nsin` or its like. It is never folded, since each device has its own result."""

    opcode: Opcode
    x: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[FLOAT]

    @property
    def speculatable(self) -> bool:
        return False  # A branch may be what keeps the argument in range.


@node
class VectorReadNode(Node):
    """Reads adjacent elements. LaneNodes pick them out."""

    element: JavaKind
    address: Node
    offset: int
    length: int
    location: int = field(default=ANY_LOCATION, repr=False)

    def infer_stamp(self) -> Stamp:
        return widened_stamp(self.element)


@node
class LaneNode(Node):
    vector: Node
    lane: int

    removable = True

    def infer_stamp(self) -> Stamp:
        return self.vector.stamp


@node
class VectorWriteNode(Node):
    element: JavaKind
    address: Node
    offset: int
    values: list[Node]
