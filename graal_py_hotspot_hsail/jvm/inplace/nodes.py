"""The graph nodes of kernels that run in place."""

from __future__ import annotations

from dataclasses import field
from enum import Enum, auto

from graal_py.graph.node import ControlNode, Node, PureNode, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp
from graal_py.meta.exceptions import Reason
from graal_py.meta.kinds import INT, LONG, JavaKind
from graal_py.nodes.control import GuardNode
from graal_py_hotspot_hsail.compiler.nodes import ReadHeaderNode

HANDED_BACK = 0  # The number of the point that all speculations share.


class Action(Enum):
    """Says what the JVM is to do for a frame that has stopped. See graal_py.inplace.Point."""

    HAND_BACK = auto()  # Run the whole work-item. An argument is a receiver that surprised it.
    CONTINUE = auto()  # Nothing: to have stopped is enough.
    AWAIT = auto()  # Finish the frame's callee, which has stopped.
    CALL = auto()
    CALL_VIRTUAL = auto()
    CONSTRUCT = auto()
    NEW_ARRAY = auto()
    STORE = auto()  # Takes an object, an offset and a reference.
    STORE_VOLATILE = auto()
    MAKE_EXCEPTION = auto()  # For a failed check that the frame itself catches.
    RAISE = auto()  # Throw the exception of a failed check.
    THROW = auto()
    RETURN = auto()  # Pass a resumed frame's result to its caller.


@node
class RequestNode(Node):
    """Stops the work-item, has the JVM do something, and goes on with the result.

    `subject` is the method, the type or the Reason that the action needs. If `catches` is set, an
    ExceptionPendingNode follows, as it does after a call.
    """

    action: Action
    arguments: list[Node]
    result: Stamp
    subject: object = None
    catches: bool = False

    def infer_stamp(self) -> Stamp:
        return self.result


@node
class StopNode(ControlNode):
    """Logs some values under the number of a point, and returns from the frame."""

    point: int
    values: list[Node]


@node
class SpeculationNode(GuardNode):
    """A speculation is a guard that hands the work-item back if it fails. It raises nothing."""

    reason: Reason = field(default=Reason.NULL_POINTER, repr=False)
    arguments: list[Node] = field(default_factory=list)

    def failure(self) -> ControlNode:
        return StopNode(HANDED_BACK, [])


@node
class SlotNode(PureNode):
    """Reads a value that the JVM has put in the workspace, and that holds for a whole slice."""

    workspace: Node
    element: JavaKind
    offset: int

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[self.element]


@node
class PollNode(Node):
    """Reads the word at an address, in which HotSpot asks its thread to come to a safepoint."""

    address: Node

    removable = True

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[INT]


@node
class AddressOfNode(Node):
    """Gives an object's address. It is not pure, since the object may move at the next stop."""

    object: Node

    removable = True

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[LONG]


@node
class ReadHubWordNode(ReadHeaderNode):
    """Reads the int in an object's header that holds its hub, all of whose bits may be in use."""

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[INT]
