"""Implements addressable memory, in which every access is checked.

All loads, stores and atomics pass through the three methods of AddressSpace, along with the
work-items that make them.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from graal_py_hsail.devices.interface import Bytes
from graal_py_hsail.devices.simulator.contents import UNSIGNED, DType, Indices, Value, of_lane
from graal_py_hsail.devices.simulator.faults import Fault, first_lane, forbid

Selection = Indices | slice
_ALL = slice(None)
# Takes some memory, an index into it for each lane and which lanes those are. Returns old values.
Update = Callable[[Value, Value, Selection], Value]


class Access(NamedTuple):
    """Holds the facts of a memory access that are known before it runs."""

    verb: str
    dtype: DType
    align: int
    writes: bool

    def __str__(self) -> str:
        return f"{self.dtype.itemsize}-byte {self.verb}"


class _Views(dict[DType, Value]):
    """Shows bytes as arrays in which element i starts at byte i, so that any offset is an index."""

    def __init__(self, data: Bytes) -> None:
        self._data = data

    def __missing__(self, dtype: DType) -> Value:
        length = len(self._data) - dtype.itemsize + 1
        self[dtype] = np.ndarray(length, dtype, self._data.data, strides=(1,))
        return self[dtype]


class MemoryRegion:
    """A region is a buffer or a variable that all work-items share."""

    def __init__(self, name: str, start: int, data: Bytes) -> None:
        self.name = name
        self.start = start
        self.size = len(data)
        self.writable = data.flags.writeable
        self._data = data
        self._views = _Views(data)

    def resolve(self, access: Access, offset: Value, work_items: Indices) -> tuple[Value, Value]:
        """Return an array and an index into it, for an aligned access within the region."""
        width = access.dtype.itemsize
        if isinstance(offset, int) or access.align < width or self.start % width:
            return self._views[access.dtype], offset
        # NumPy gathers several times as fast from elements that do not overlap.
        elements = np.frombuffer(self._data, access.dtype, self.size // width)
        return elements, offset >> width.bit_length() - 1


class LocalRegion(MemoryRegion):
    """Holds a variable, at first unset, with a copy for every `sharers` work-items of `owners`."""

    def __init__(self, name: str, start: int, size: int, owners: range, sharers: int) -> None:
        copies = -(-len(owners) // sharers)
        super().__init__(name, start, np.zeros(copies * size, np.uint8))
        self.size = size
        self._first = owners.start
        self._sharers = sharers
        self._is_set = _Views(np.zeros(copies * size, np.uint8))

    def resolve(self, access: Access, offset: Value, work_items: Indices) -> tuple[Value, Value]:
        ids = work_items if len(work_items) > 1 else work_items[0]
        index = (ids - self._first) // self._sharers * self.size + offset
        width = access.dtype.itemsize
        is_set, every_byte = self._is_set[UNSIGNED[width]], (1 << 8 * width) - 1
        if access.verb == "store":
            is_set[index] = every_byte
        else:
            forbid(is_set[index] != every_byte, f"read of bytes of {self.name} that are not set")
        return self._views[access.dtype], index


class AddressSpace:
    """Holds the regions of one segment.

    They may overlap, and an access must lie within one of them.
    """

    def __init__(self, regions: Iterable[MemoryRegion]) -> None:
        self.regions = sorted(regions, key=lambda region: (region.start, region.size))
        self._starts = [region.start for region in self.regions]

    def push(self, regions: list[MemoryRegion]) -> None:
        """Add regions that lie, in order, above all the others."""
        self.regions += regions
        self._starts += [region.start for region in regions]

    def pop(self, count: int) -> None:
        del self.regions[-count:], self._starts[-count:]

    def load(self, access: Access, address: Value, work_items: Indices) -> Value:
        parts = self._locate(access, address, work_items)
        if len(parts) == 1:
            return parts[0][0][parts[0][1]]
        result = np.empty(len(work_items), access.dtype)
        for memory, index, lanes in parts:
            result[lanes] = memory[index]
        return result

    def store(self, access: Access, address: Value, work_items: Indices, value: Value) -> None:
        for memory, index, lanes in self._locate(access, address, work_items):
            if not value.ndim:
                memory[index] = value
            else:  # Of lanes that store to one place, the last prevails.
                memory[index] = value[-1] if isinstance(index, int) else value[lanes]

    def update(self, access: Access, address: Value, work_items: Indices, update: Update) -> Value:
        parts = self._locate(access, address, work_items)
        if len(parts) == 1:
            return update(*parts[0])
        result = np.empty(len(work_items), access.dtype)
        for memory, index, lanes in parts:
            result[lanes] = update(memory, index, lanes)
        return result

    def _locate(
        self, access: Access, address: Value, work_items: Indices
    ) -> list[tuple[Value, Value, Selection]]:
        """Return the memory, the indices and the lanes for each region that the lanes touch."""
        first = int(address[0] if address.ndim else address)
        region = self._find(access, first, 0)
        if access.align > 1:
            check_alignment(access, address)
        if not address.ndim:
            return [(*region.resolve(access, first - region.start, work_items), _ALL)]
        offset = address - region.start  # Unsigned, so one test covers both ends.
        if offset[offset.argmax()] <= region.size - access.dtype.itemsize:  # Quicker than max.
            return [(*region.resolve(access, offset.astype(np.intp), work_items), _ALL)]
        return self._locate_scattered(access, address, work_items)

    def _locate_scattered(
        self, access: Access, address: Value, work_items: Indices
    ) -> list[tuple[Value, Value, Selection]]:
        parts: list[tuple[Value, Value, Selection]] = []
        for region, offset, lanes in self.split(access, address):
            try:
                parts.append((*region.resolve(access, offset, work_items[lanes]), lanes))
            except Fault as fault:
                raise Fault(str(fault), int(lanes[fault.lane])) from None
        return parts

    def split(
        self, access: Access, address: Value
    ) -> Iterator[tuple[MemoryRegion, Indices, Indices]]:
        """Yield each region that the addresses fall in, with their offsets and their lanes."""
        remaining = np.arange(len(address))
        while len(remaining):
            region = self._find(access, int(address[remaining[0]]), int(remaining[0]))
            offset = address[remaining] - region.start
            inside = offset <= region.size - access.dtype.itemsize
            yield region, offset[inside].astype(np.intp), remaining[inside]
            remaining = remaining[~inside]

    def _find(self, access: Access, address: int, lane: int) -> MemoryRegion:
        stop = address + access.dtype.itemsize
        position = bisect_right(self._starts, address)
        while position:
            position -= 1
            region = self.regions[position]
            if stop <= region.start + region.size and (region.writable or not access.writes):
                return region
        raise Fault(self._refusal(access, address), lane)

    def _refusal(self, access: Access, address: int) -> str:
        def distance(region: MemoryRegion) -> int:
            overshoot = address + access.dtype.itemsize - region.start - region.size
            return max(region.start - address, overshoot, 0)

        if not self.regions:
            return f"wild {access} at {address:#x}: the segment holds nothing"
        nearest = min(self.regions, key=distance)
        offset = address - nearest.start
        if not distance(nearest):
            return f"{access} at offset {offset} of {nearest.name}, which is read-only"
        return (
            f"wild {access} at {address:#x}: offset {offset} of the nearest memory,"
            f" {nearest.name}, which has {nearest.size} bytes"
        )


def check_alignment(access: Access, address: Value) -> None:
    if int(np.bitwise_or.reduce(address) if address.ndim else address) % access.align:
        lane = first_lane(address % access.align != 0)
        culprit = int(of_lane(address, lane))
        raise Fault(f"misaligned {access}: {culprit:#x} is no multiple of {access.align}", lane)
