"""Defines the nodes by which work-items find their places in a range, and work as a group."""

from __future__ import annotations

from dataclasses import field
from enum import Enum, auto

from graal_py.graph.node import Node, PureNode, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp, exact_stamp
from graal_py.meta.kinds import INT, LONG, JavaKind
from graal_py.meta.types import JavaType
from graal_py.nodes.memory import ELEMENTS_LOCATION

MAX_DIMENSIONS = 3


class Query(Enum):
    """A query means what the method of its name in `graal_py.api.Work` means."""

    GLOBAL_ID = auto()
    GLOBAL_SIZE = auto()
    LOCAL_ID = auto()
    LOCAL_SIZE = auto()
    GROUP_ID = auto()
    GROUP_COUNT = auto()
    LANE_ID = auto()
    FLAT_LOCAL_ID = auto()  # Only the compiler asks for this one.

    @property
    def is_size(self) -> bool:
        return self in (Query.GLOBAL_SIZE, Query.LOCAL_SIZE, Query.GROUP_COUNT)


@node
class RangeNode(PureNode):
    """Gives an id or a size of the launch. The last two queries have no dimension."""

    query: Query
    dimension: int = 0
    count: int = field(default=INT.max, repr=False)  # How many ids there are at most.

    def infer_stamp(self) -> Stamp:
        return Stamp(INT, 1, INT.max) if self.query.is_size else Stamp(INT, 0, self.count - 1)


@node
class GroupArrayNode(PureNode):
    """Stands for the array that a work-group has for one call site, until that gets its place."""

    site: str
    type: JavaType
    length: Node

    def infer_stamp(self) -> Stamp:
        return exact_stamp(self.type)


@node
class GroupAddressNode(PureNode):
    """Gives an element's address in a variable of group memory, for accesses alone."""

    variable: int
    element: JavaKind
    length: int
    index: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[INT]

    @staticmethod
    def location(variable: int) -> int:
        return ELEMENTS_LOCATION + variable


class MeetingNode(Node):
    """At a meeting a work-item waits for others, so all of them must get to the same node."""

    __slots__ = ()


@node
class BarrierNode(MeetingNode):
    """Waits for the work-group, whose earlier writes are then seen."""


@node
class BallotNode(MeetingNode):
    """Gives a mask of the wavefront's lanes whose condition holds."""

    condition: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[LONG]


@node
class ShuffleNode(MeetingNode):
    """Gives the value that another lane of the wavefront has, or zero where the condition holds."""

    value: Node
    lane: Node
    condition: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[self.value.kind]


# Only a kernel's own graph may have these, so a method that has one is inlined into its callers.
KernelOnly = RangeNode | GroupArrayNode | MeetingNode
