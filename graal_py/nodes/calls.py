"""Calls that were not inlined, and the exceptions that come out of them."""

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
    """Selects the method by the receiver. Only the interpreter's graphs have these."""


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
    """The object for a failed check that a handler catches. Most handlers never look at it."""

    type: JavaType
    reason: Reason
    arguments: list[Node]

    removable = True

    def infer_stamp(self) -> Stamp:
        return exact_stamp(self.type)
