"""Defines the graph nodes of our runtime."""

from __future__ import annotations

from graal_py.graph.node import Node, PureNode, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp
from graal_py.meta.kinds import INT, OBJECT
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.objects import HeaderNode
from graal_py.nodes.values import ParameterNode


@node
class LengthParameterNode(ParameterNode):
    """Stands for the length of an array that is passed by address."""

    def infer_stamp(self) -> Stamp:
        return Stamp(INT, 0, INT.max)


@node
class ReadHeaderNode(HeaderNode):
    """Reads an object's hub or an array's length."""

    object: Node
    offset: int

    def infer_stamp(self) -> Stamp:
        return Stamp(INT, 0, INT.max)


@node
class WorkItemRecordNode(PureNode):
    """Gives the address of this work-item's own WorkItemRecord."""

    def infer_stamp(self) -> Stamp:
        return Stamp(OBJECT, non_null=True)


@node
class CallDepthNode(PureNode):
    """Tells how many real calls are in progress."""

    def infer_stamp(self) -> Stamp:
        return Stamp(INT, 0, INT.max)


@node
class CurrentSiteNode(Node):
    """Gives the number under which the host can look up this node's position."""

    removable = True

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[INT]


@node
class ForeignCallNode(InvokeNode):
    """Calls a stub, with a WorkItemRecord and a site before the stub's own arguments."""
