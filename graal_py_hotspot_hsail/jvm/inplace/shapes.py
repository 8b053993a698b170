"""Describes the classes that a kernel names or instantiates, in slots that the JVM fills."""

from __future__ import annotations

from graal_py.errors import CompileError
from graal_py.graph.node import Node
from graal_py.meta.kinds import INT, LONG, OBJECT
from graal_py.meta.types import JavaType
from graal_py.rounding import align
from graal_py_hotspot_hsail.jvm.inplace.classes import JvmClasses
from graal_py_hotspot_hsail.jvm.inplace.constants import LiveConstants
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig

_ALL_REFERENCES = -1


class Shapes:
    """A new object's mark word has the number of a slot, which maps the object's references.

    The map has a bit for every four bytes. `graalpy.vm.live.Stops` reads it.
    """

    def __init__(
        self,
        config: HotSpotVMConfig,
        classes: JvmClasses,
        heap: LiveConstants,
        workspace: Workspace,
    ) -> None:
        self._config = config
        self._classes = classes
        self._heap = heap
        self._workspace = workspace

    def hub(self, type: JavaType) -> Node:
        """Read a class's hub, which differs from run to run."""
        return self._workspace.slot(INT, "hub", self._classes.name_of(type))

    def instance_size(self, type: JavaType) -> int:
        ends = (
            offset + (size or self._config.size_of(OBJECT)) for offset, size in self._fields(type)
        )
        return align(max(ends, default=self._config.header_size), self._config.object_alignment)

    def mark(self, type: JavaType) -> int:
        """Return the low half of the mark word that a new object starts with."""
        fields = self._fields(type)
        references = sum(1 << offset // INT.size for offset, size in fields if not size)
        if references > LONG.max:
            raise CompileError(f"an instance of {type} is too large to make outside the JVM")
        if type.component and type.component.kind is OBJECT:
            references = _ALL_REFERENCES
        number = self._workspace.number("shape", self._classes.name_of(type), references, fields)
        return number << self._workspace.layout["shapeShift"]

    def _fields(self, type: JavaType) -> list[list[int]]:
        """Return the offset and size of each field. The size of a reference is given as 0."""
        return [
            [self._heap.field_offset(field), 0 if field.kind is OBJECT else field.kind.size]
            for field in type.instance_fields
        ]
