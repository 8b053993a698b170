"""Assigns offsets to fields, as HotSpot does."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaField, JavaType
from graal_py.rounding import align
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig

_REFERENCES_FOLLOW_REFERENCES = 25  # The JDK from which a subclass continues its parent's run.


@dataclass
class FieldLayout:
    end: int
    alignment: int
    offsets: dict[JavaField, int] = field(default_factory=dict)  # Inherited fields included.
    gaps: list[tuple[int, int]] = field(default_factory=list)  # (start, end)

    @property
    def size(self) -> int:
        return align(self.end, self.alignment)

    @cached_property
    def reference_offsets(self) -> list[int]:
        return sorted(offset for f, offset in self.offsets.items() if f.kind is OBJECT)

    def add(self, member: JavaField, size: int) -> None:
        """Put a field into the smallest gap that fits, or else at the end."""
        fitting = [gap for gap in reversed(self.gaps) if align(gap[0], size) + size <= gap[1]]
        if fitting:
            start, end = min(fitting, key=lambda gap: gap[1] - gap[0])
            self.gaps.remove((start, end))
        else:
            start, end = self.end, align(self.end, size) + size
            self.end = end
        offset = self.offsets[member] = align(start, size)
        rest = [(start, offset), (offset + size, end)]
        self.gaps = sorted(self.gaps + [gap for gap in rest if gap[0] < gap[1]])


class ObjectLayout:
    def __init__(self, config: HotSpotVMConfig) -> None:
        self.config = config
        self._instances: dict[JavaType, FieldLayout] = {}
        self._mirrors: dict[JavaType, FieldLayout] = {}

    def instance(self, type: JavaType) -> FieldLayout:
        if type not in self._instances:
            parent = self.instance(type.superclass) if type.superclass else None
            parent = parent or FieldLayout(self.config.header_size, self.config.object_alignment)
            self._instances[type] = self._extend(
                parent, [f for f in type.fields if not f.is_static]
            )
        return self._instances[type]

    def mirror(self, type: JavaType) -> FieldLayout:
        """Lay out a `java.lang.Class`, followed by the static fields of the class it stands for."""
        if type not in self._mirrors:
            parent = self.instance(type.meta.lookup("java/lang/Class"))
            self._mirrors[type] = self._extend(parent, [f for f in type.fields if f.is_static])
        return self._mirrors[type]

    def field_offset(self, member: JavaField) -> int:
        layout = self.mirror if member.is_static else self.instance
        return layout(member.holder).offsets[member]

    def _extend(self, parent: FieldLayout, fields: list[JavaField]) -> FieldLayout:
        layout = FieldLayout(parent.end, parent.alignment, dict(parent.offsets), list(parent.gaps))
        primitives = sorted((f for f in fields if f.kind is not OBJECT), key=lambda f: -f.kind.size)
        references = [f for f in fields if f.kind is OBJECT]
        last = max(parent.offsets, key=parent.offsets.__getitem__, default=None)
        continues = self.config.jdk_version >= _REFERENCES_FOLLOW_REFERENCES
        references_first = continues and last is not None and last.kind is OBJECT
        for member in references + primitives if references_first else primitives + references:
            layout.add(member, self.config.size_of(member.kind))
        return layout
