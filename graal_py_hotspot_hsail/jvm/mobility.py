"""The objects that cannot be copied: they hold addresses, or offsets in their own side's layout."""

from __future__ import annotations

import re

import jpype

from graal_py.errors import CompileError
from graal_py.meta.types import JavaType
from graal_py_hotspot_hsail.jvm.machine import bridge_class
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig

_ACCESSORS = r"java/lang/invoke/VarHandle|.*/atomic/Atomic\w+FieldUpdater|sun/misc/Unsafe"
_NATIVE_MEMORY = r"java/nio/Direct\w+|jdk/internal/foreign/.*"


def check_mobility(type: JavaType, config: HotSpotVMConfig) -> None:
    """Raise CompileError unless its instances mean the same in the JVM and on a device."""
    for holder in type.superclasses():
        if holder.is_system and (hint := _way_out(holder.name, config)):
            raise CompileError(f"cannot copy a {type} between the JVM and a device", hint=hint)


def _way_out(name: str, config: HotSpotVMConfig) -> str | None:
    if re.fullmatch(_ACCESSORS, name):
        return "use an AtomicInteger, AtomicLong or AtomicReference"
    if re.fullmatch(_NATIVE_MEMORY, name):
        return "use an array"
    if name == "java/nio/Buffer":  # Its address counts from its array's header.
        in_jvm = bridge_class("Memory").elementsOffset(jpype.JByte[:])
        if in_jvm != config.array_base_offset:
            return "use an array, or a JVM with the default object headers"
    return None
