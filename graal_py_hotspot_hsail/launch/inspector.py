"""Has the simulator watch a launch, and tells it what Java calls each place in memory."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import TYPE_CHECKING

from graal_py.meta.kinds import LONG, OBJECT
from graal_py.meta.types import JavaField
from graal_py_hotspot_hsail.compiler.signature import Slot, SlotRole
from graal_py_hotspot_hsail.launch.device_heap import DeviceHeap
from graal_py_hotspot_hsail.launch.launch import Launch
from graal_py_hotspot_hsail.memory.config import HeapHeader
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap
from graal_py_hsail.devices.interface import Buffer
from graal_py_hsail.devices.simulator.inspection import Inspection
from graal_py_hsail.devices.simulator.races import RaceDetector

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.launch.dispatcher import Version

# The JDK computes these on demand without a lock, and any thread's value will do.
_CACHES = {
    "java/lang/Class": ("enumConstants", "enumConstantDirectory"),
    "java/lang/Enum": ("hash",),
    "java/lang/String": ("hash", "hashIsZero"),
    "java/math/BigDecimal": ("precision", "stringCache"),
    "java/math/BigInteger": (
        "bitCountPlusOne",
        "bitLengthPlusOne",
        "firstNonzeroIntNumPlusTwo",
        "lowestSetBitPlusTwo",
        "numberOfTrailingZeroIntsPlusTwo",
    ),
}
_CACHED_VIEWS = ("keySet", "values", "entrySet", "navigableKeySet", "descendingMap")  # Of maps.


class Inspector:
    """Checks one launch for races, or traces it. `names` are those of the kernel's parameters."""

    def __init__(
        self, launch: Launch, version: Version, names: list[str], heap: DeviceHeap | None
    ) -> None:
        self._launch = launch
        self._signature = signature = version.signature
        self._hsail = version.code.hsail
        self._names = names
        self._heap = heap
        self._collections = 0
        # Which accesses a lock guards is not in the HSAIL.
        checks = launch.check_races and not signature.locked_at
        self._races = RaceDetector(self._name, self._inlined_from) if checks else None
        if self._races and heap:
            self._races.ignore(range(heap.buffer.address, heap.buffer.address + HeapHeader.SIZE))
            self._races.ignore(_addresses(heap.cards))

    def prepare(self, first_id: int, records: Iterable[Buffer]) -> Inspection:
        """Return the inspection for the next dispatch. `records` are the runtime's own buffers."""
        if races := self._races:
            for buffer in records:
                races.ignore(_addresses(buffer))
            if self._heap and self._heap.collections > self._collections:
                self._collections = self._heap.collections
                races.forget(self._heap.buffer.address, self._heap.start)
        return Inspection(races, self._launch.trace, first_id)

    def _inlined_from(self, hsail_line: int) -> str | None:
        """Find the outermost Java line, which ends the comment that heads a run of inlined code."""
        comments = re.findall(r"(?m)^ *//.*", "\n".join(self._hsail.split("\n")[:hsail_line]))
        found = re.search(r".*, (?:inlined at|from) (.*)", comments[-1])
        return found[1] if found else None

    def _name(self, address: int, fallback: str) -> str | None:
        if in_group := re.fullmatch(r"offset (\d+) of %group(\d+)\w*", fallback):
            return self._name_in_group(int(in_group[2]), int(in_group[1]))
        if self._heap and address in _addresses(self._heap.buffer):
            arguments = {handle: self._name_of(s) for s, handle in self._launch.handles.items()}
            offset = address - self._heap.buffer.address
            return _name_in_heap(self._heap.host, offset, self._launch.names | arguments)
        for buffer in self._launch.buffers:
            for slot in (slot for slot in self._signature.slots if slot.role is SlotRole.ELEMENTS):
                if self._launch.bits[slot] == buffer.address and address in _addresses(buffer):
                    return f"{self._name_of(slot)}[{(address - buffer.address) // slot.kind.size}]"
        return fallback

    def _name_in_group(self, variable: int, offset: int) -> str:
        arrays = self._signature.group_arrays
        array = [a for a in arrays if a.variable == variable and a.start <= offset][-1]
        index = (offset - array.start) // array.element.size
        return f"element {index} of the group array from {array.made_at}"

    def _name_of(self, slot: Slot) -> str:
        assert slot.parameter is not None
        return self._names[slot.parameter]


def _addresses(buffer: Buffer) -> range:
    return range(buffer.address, buffer.address + len(buffer.host))


def _name_in_heap(heap: HotSpotHeap, offset: int, names: dict[int, str]) -> str | None:
    handle = _object_around(heap, offset)
    type, offset, name = (
        heap.type_of(handle),
        offset - handle,
        names.get(handle, "").removeprefix("argument "),
    )
    if type.component:
        index = (offset - heap.config.array_base_offset) // heap.config.size_of(type.component.kind)
        if index < 0:
            return None
        name = name or _holder_of(heap, handle)
        return f"{name}[{index}]" if name else f"element {index} of an array {type}"
    fields = [
        field
        for field, start in heap.layout_of(handle).offsets.items()
        if start <= offset < start + heap.config.size_of(field.kind)
    ]
    if not fields or _is_benign(field := fields[0]):
        return None
    if field.is_static:
        return f"the static field {field}"
    return f"the field {field} of {name}" if name else f"the field {field}"


def _holder_of(heap: HotSpotHeap, array: int) -> str:
    """Name a field that refers to an array, among the objects that the launch began with."""
    for handle in heap.starts:
        if not heap.type_of(handle).component:
            for field, offset in heap.layout_of(handle).offsets.items():
                if field.kind is OBJECT and heap.read(OBJECT, handle + offset) == array:
                    return str(field)
    return ""


def _is_benign(field: JavaField) -> bool:
    """Tell whether a race on a field is harmless.

    A final field is safe however its object was published.
    """
    is_view = field.holder.package == "java/util" and field.name in _CACHED_VIEWS
    return field.is_final or is_view or field.name in _CACHES.get(field.holder.name, ())


def _object_around(heap: HotSpotHeap, offset: int) -> int:
    """Find the object that contains an offset.

    What the launch has allocated is not among `starts`, so walk on from the last that is.
    """
    handle = heap.starts[bisect_right(heap.starts, offset) - 1]
    while (following := handle + heap.size_of(handle)) <= offset:
        handle = following
        while not heap.hub_of(handle):  # Padding, or an object whose header is not written yet.
            handle += LONG.size
    return handle
