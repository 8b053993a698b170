"""Refuses the objects that cannot be copied, which hold their own side's offsets."""

from __future__ import annotations

import re

from graal_py.errors import CompileError
from graal_py.meta.types import JavaType

_ACCESSORS = r"java/lang/invoke/VarHandle|.*/atomic/Atomic\w+FieldUpdater|sun/misc/Unsafe"
# Their offsets count from the start of an array's header.
_VIEWS = ("java/nio/Buffer", "jdk/internal/foreign/HeapMemorySegmentImpl")


def check_mobility(type: JavaType, has_same_headers: bool) -> None:
    """Raise CompileError unless a class's instances mean the same in the JVM and on a device."""
    for holder in type.superclasses():
        if holder.name == "java/nio/MappedByteBuffer" or holder.name.startswith("java/nio/Direct"):
            return
        if holder.is_system and (hint := _way_out(holder.name, has_same_headers)):
            raise CompileError(f"cannot copy a {type} between the JVM and a device", hint=hint)


def _way_out(name: str, has_same_headers: bool) -> str | None:
    if re.fullmatch(_ACCESSORS, name):
        return "use an AtomicInteger, AtomicLong or AtomicReference"
    if name in _VIEWS and not has_same_headers:
        return "use an array, or a JVM with the default object headers"
    return None
