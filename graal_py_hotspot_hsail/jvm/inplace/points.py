"""Points are the places where a work-item may stop. The code knows only their numbers."""

from __future__ import annotations

from dataclasses import dataclass, field

from graal_py.graph.node import Node
from graal_py.meta.exceptions import Reason
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaMethod, JavaType, SourcePosition
from graal_py_hotspot_hsail.jvm.inplace.classes import JvmClasses
from graal_py_hotspot_hsail.jvm.inplace.nodes import Action, StopNode
from graal_py_hotspot_hsail.jvm.wire import Plain


@dataclass
class Point:
    """A frame that stops here logs `arity` arguments for the action, and then its live values."""

    action: Action
    arity: int = 0
    subject: object = None
    position: SourcePosition | None = None
    catches: bool = False
    size: int = 0  # The number of values that are logged.
    resumer: int = 0  # The number of the function that goes on from here, or 0 if none need.

    def plain(self, classes: JvmClasses) -> Plain:
        """Return the point as graal_py.inplace.Point reads it."""
        subject: list[Plain] = []
        match self.subject:
            case JavaMethod() as method:
                subject = [classes.holder_of(method), method.name, method.descriptor]
            case JavaType() as type:
                subject = [classes.name_of(type)]
            case Reason() as reason:
                subject = [reason.class_name.replace("/", "."), *reason.message_parts]
        frames = self.position.frames() if self.position else []
        stack = [[frame.class_name, frame.method, frame.file, frame.line or -1] for frame in frames]
        return [self.action.name, self.arity, self.size, subject, stack, self.catches, self.resumer]


@dataclass
class Points:
    """Numbers the points of one kernel."""

    all: list[Point] = field(default_factory=lambda: [Point(Action.HAND_BACK)])
    logs_references: bool = False

    @property
    def most_values(self) -> int:
        return max((point.size for point in self.all), default=0)

    def add(self, point: Point) -> int:
        self.all.append(point)
        return len(self.all) - 1

    def stop(
        self, action: Action, at: Node, values: list[Node], subject: object = None
    ) -> StopNode:
        """Return a stop at a new point, after which the frame does not go on."""
        return StopNode(self.add(Point(action, len(values), subject, at.position)), values)

    def note(self, stop: StopNode) -> None:
        """Take account of a stop that is in the final code."""
        self.all[stop.point].size = len(stop.values)
        self.logs_references |= any(value.kind is OBJECT for value in stop.values)
