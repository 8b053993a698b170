"""Defines the nodes for calls that were not inlined, and for the exceptions that they throw."""

from __future__ import annotations

from graal_py.graph.node import Node, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp, descriptor_stamp, exact_stamp
from graal_py.meta.exceptions import Reason
from graal_py.meta.kinds import BOOLEAN, OBJECT
from graal_py.meta.types import JavaMethod, JavaType


@node
class InvokeNode(Node):
    """Calls exactly `method`.

    What the callee throws leaves this method too, unless `catches` is set: then an
    ExceptionPendingNode follows and tells.
    """

    method: JavaMethod
    arguments: list[Node]
    catches: bool = False

    def infer_stamp(self) -> Stamp:
        return descriptor_stamp(self.method.holder.meta, self.method.result)


@node
class VirtualInvokeNode(InvokeNode):
    """Calls the method that the receiver selects. A closed world has none of these."""


@node
class DeepInvokeNode(InvokeNode):
    """Makes a recursive call that has become a loop, once that loop has gone as deep as it may."""


@node
class MayLoopNode(Node):
    """Holds if a recursive method's levels may run as a loop. A later phase decides."""

    method: JavaMethod

    removable = True

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[BOOLEAN]


@node
class ExceptionPendingNode(Node):
    removable = True

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[BOOLEAN]


@node
class ExceptionObjectNode(Node):
    """Takes the pending exception, which is then no longer pending."""

    def infer_stamp(self) -> Stamp:
        return Stamp(OBJECT, non_null=True)


@node
class ImplicitExceptionNode(Node):
    """Makes the exception for a failed check that a handler catches. Most never look at it."""

    type: JavaType
    reason: Reason
    arguments: list[Node]

    removable = True

    def infer_stamp(self) -> Stamp:
        return exact_stamp(self.type)
