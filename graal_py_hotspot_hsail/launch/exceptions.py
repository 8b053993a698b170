"""Turns the record of a failure into the error that the user sees."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile

from graal_py.errors import (
    CompileError,
    DeviceError,
    Error,
    JavaException,
    StackFrame,
    format_stack,
)
from graal_py.interpreter.thrown import Thrown
from graal_py.meta.exceptions import Reason
from graal_py.meta.heap import NULL
from graal_py.meta.kinds import INT
from graal_py_hotspot_hsail.compiler.sites import Event
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.memory.config import WorkItemRecord
from graal_py_hsail.devices.interface import Bytes

_MAX_FRAMES = 1024


@dataclass
class Failure:
    work_item: int
    site: int
    arguments: tuple[int, int]
    call_sites: list[int] = field(default_factory=list)  # Innermost first.
    exception: int = NULL  # Unless a check failed: the object thrown, until the next collection.


def read_failure(record: Bytes) -> Failure | None:
    """Return the failure in a record, if any, from the words that every record has.

    The work-item counts from the start of its batch.
    """
    site, rank = struct.unpack_from("<iI", record.data, WorkItemRecord.SITE)
    if not site:
        return None
    (first,) = struct.unpack_from("<i", record.data, WorkItemRecord.FIRST_ARGUMENT)
    (second,) = struct.unpack_from("<i", record.data, WorkItemRecord.SECOND_ARGUMENT)
    return Failure(INT.max - (rank & INT.max), site, (first, second))


def failure_error(vm: VirtualMachine, failure: Failure) -> Error:
    site, work_item = vm.sites[failure.site], failure.work_item
    if failure.exception:
        return thrown_exception(vm, failure.exception, work_item)
    frames = _frames(vm, [failure.site, *failure.call_sites])
    if isinstance(site.cause, Event):
        hint = f"\n    hint: {site.hint}" if site.hint else ""
        reached = f"work-item {work_item} reached code that a device cannot run"
        return DeviceError(f"{reached}: {site.message}{format_stack(frames)}{hint}")
    parts = site.cause.message_parts
    for index, (kind, value) in enumerate(zip(parts[1::2], failure.arguments, strict=False)):
        parts[2 * index + 1] = (
            vm.heap.type_of_hub(value).binary_name if kind == "class" else str(value)
        )
    if site.cause is Reason.OUT_OF_MEMORY:
        problem = (
            f"the heap has {vm.heap.limit:,} bytes, and a work-item's garbage is collected only "
            "once that work-item has finished"
        )
        return out_of_memory(problem, work_item, frames)
    name = site.cause.class_name.replace("/", ".")
    return JavaException(name, "".join(parts) or None, work_item, frames)


def out_of_memory(
    problem: str, work_item: int | None = None, frames: Sequence[StackFrame] = ()
) -> JavaException:
    reason, hint = Reason.OUT_OF_MEMORY, f"{problem}; pass a larger heap_size (--heap-size)"
    return JavaException(
        reason.class_name.replace("/", "."), reason.message, work_item, frames, hint
    )


def thrown_exception(
    vm: VirtualMachine, exception: int, work_item: int | None, frames: Sequence[StackFrame] = ()
) -> JavaException:
    """Make the Python error for an exception in the heap.

    `frames` serve if the exception was made on the host, and so has no backtrace.
    """
    try:
        message = vm.engine.interpreter.message_of(exception)
    except (Thrown, CompileError):  # A getMessage that fails must not hide the exception.
        message = None
    name = vm.heap.type_of(exception).binary_name
    return JavaException(name, message, work_item, stack_trace_of(vm, exception, frames))


def stack_trace_of(
    vm: VirtualMachine, exception: int, frames: Sequence[StackFrame] = ()
) -> list[StackFrame]:
    heap, type = vm.heap, vm.heap.type_of(exception)
    if backtrace := heap.get(exception, "backtrace"):
        offsets = (heap.element_offset(INT, i) for i in range(heap.length_of(backtrace)))
        frames = _frames(vm, [heap.read(INT, backtrace + offset) for offset in offsets])
    # As in HotSpot, the stack starts where the exception's constructor was called.
    own = {holder.binary_name for holder in type.superclasses()}
    for method in ("fillInStackTrace", "<init>"):
        frames = list(dropwhile(lambda f, m=method: f.method == m and f.class_name in own, frames))  # type: ignore[misc]
    return list(frames)


def _frames(vm: VirtualMachine, sites: list[int]) -> list[StackFrame]:
    return [frame for site in sites for frame in vm.sites[site].frames][:_MAX_FRAMES]
