"""Finds data races: plain accesses of two work-items to one place, of which one writes.

Shadow memory remembers each place's last writer and last two readers. An access is taken to be
ordered before another if its work-item has released since, and the other has acquired since, at
whatever addresses; or if both have passed their work-group's barrier. So synchronised code is
never reported, and code that mixes atomics with races may get away with it.

In group memory, a relaxed atomic update also counts as a write that races with plain accesses.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graal_py.errors import DeviceError
from graal_py_hsail.asm.instructions import MemoryOrder, Segment
from graal_py_hsail.asm.module import Call, Instruction
from graal_py_hsail.devices.simulator.contents import Indices, Value, dtype_of
from graal_py_hsail.devices.simulator.lanes import Lanes
from graal_py_hsail.devices.simulator.memory import Access, MemoryRegion
from graal_py_hsail.devices.simulator.positions import Positions

# Takes an address and a name for it by its buffer. Gives a better one, or None if races are benign.
Namer = Callable[[int, str], str | None]
# A mark is an access: its time in the upper half, and its work-item in the lower. 0 is none.
Marks = NDArray[np.int64]
_WORK_ITEM = 0xFFFFFFFF
_WRITER, _READER, _OTHER_READER = range(3)
_RELEASED, _ACQUIRED, _AT_BARRIER, _AT_RELEASE_FENCE, _AT_ATOMIC = range(5)
_HINT = "let each work-item write to places of its own, or use atomics"
_HINT_IN_GROUP = "put a barrier between the two accesses"


class _Event(NamedTuple):
    instruction: Instruction
    call: Call | None  # The outermost in progress.
    writes: bool


def _where(statement: Instruction | Call) -> str:
    origin = statement.origin
    source = origin.source if origin else None
    return f"{source.file}:{source.line}" if source and source.file else str(origin)


class _Shadow:
    """Keeps three marks for each grain of a region. A grain is as large as its accesses allow."""

    def __init__(self) -> None:
        self.grain = 8
        self.marks: Marks = np.zeros((3, 0), np.int64)

    def cells(self, offsets: Indices, width: int) -> list[Indices]:
        """Return the grains that accesses cover: the first of each, the second, and so on."""
        bits = int(np.bitwise_or.reduce(offsets)) | width
        if (grain := bits & -bits) < self.grain:
            self.marks, self.grain = self.marks.repeat(self.grain // grain, axis=1), grain
        first, count = offsets // self.grain, width // self.grain
        self.marks = _grown(self.marks, int(first.max()) + count)
        return [first + index for index in range(count)]


def _grown(table: Marks, columns: int) -> Marks:
    if columns <= table.shape[1]:
        return table
    larger = np.zeros((len(table), columns + columns // 2), np.int64)
    larger[:, : table.shape[1]] = table
    return larger


class RaceDetector:
    """Finds the data races of one launch, which may take several dispatches."""

    def __init__(
        self,
        namer: Namer = lambda address, name: name,
        inlined_from: Callable[[int], str | None] = lambda hsail_line: None,
    ) -> None:
        self._inlined_from = inlined_from
        self._namer = namer
        self._ignored: set[range] = set()
        self._shadows: dict[tuple[Segment, int], _Shadow] = {}  # By where their regions start.
        self._events: list[_Event] = []  # The time is their number.
        self._times: Marks = np.zeros((5, 0), np.int64)  # Of each work-item's last synchronising.

    def ignore(self, addresses: range) -> None:
        """Leave out a range of addresses, so that accesses there neither race nor order."""
        self._ignored.add(addresses)

    def forget(self, start: int, offset: int) -> None:
        """Forget the accesses to the buffer at `start` from `offset` on, as its data is new."""
        if shadow := self._shadows.get((Segment.GLOBAL, start)):
            shadow.marks[:, offset // shadow.grain :] = 0

    def barrier(self, ids: Indices) -> None:
        self._synchronize(_AT_BARRIER, ids)

    def fence(self, order: MemoryOrder | None, ids: Indices) -> None:
        """Note a fence. One that only releases or only acquires needs an atomic to order anything.

        The compiler puts those around the publication of an object, which is a race all the same.
        """
        if order is MemoryOrder.SCREL:
            self._synchronize(_AT_RELEASE_FENCE, ids)
        elif order is MemoryOrder.SCACQ:
            self._backdate(_ACQUIRED, _AT_ATOMIC, ids)
        else:
            self.order(order, ids)

    def order(self, order: MemoryOrder | None, ids: Indices, address: Value = 0) -> None:
        """Note an atomic access, or a full fence."""
        if not self._ignores(address):
            self._synchronize(_AT_ATOMIC, ids)
            self._backdate(_RELEASED, _AT_RELEASE_FENCE, ids)
            if order in (MemoryOrder.SCREL, MemoryOrder.SCAR):
                self._synchronize(_RELEASED, ids)
            if order in (MemoryOrder.SCACQ, MemoryOrder.SCAR):
                self._synchronize(_ACQUIRED, ids)

    def _synchronize(self, row: int, ids: Indices) -> None:
        self._times = _grown(self._times, int(ids[-1]) + 1)
        self._times[row, ids] = len(self._events)

    def _backdate(self, row: int, event: int, ids: Indices) -> None:
        """Let the work-items count as having synchronised when they last met another event."""
        self._times = _grown(self._times, int(ids[-1]) + 1)
        self._times[row, ids] = np.maximum(self._times[row, ids], self._times[event, ids])

    def _ignores(self, address: Value) -> bool:
        first = int(address[0] if np.ndim(address) else address)
        return any(first in addresses for addresses in self._ignored)

    def access(
        self, instruction: Instruction, writes: bool, lanes: Lanes, ids: Indices, address: Value
    ) -> None:
        """Note an access to one element, which has not faulted. Raises DeviceError."""
        if self._ignores(address):
            return
        assert instruction.type
        batch, in_group = lanes.batch, instruction.segment is Segment.GROUP
        segment = Segment.GROUP if in_group else Segment.GLOBAL
        self._events.append(_Event(instruction, batch.calls[0] if batch.calls else None, writes))
        self._times = _grown(self._times, int(ids[-1]) + 1)
        access = Access("access", dtype_of(instruction.type), 1, writes)
        for region, offsets, chosen in batch.spaces[segment].split(
            access, np.full(len(ids), address)
        ):
            if not region.writable:
                continue
            marks = len(self._events) << 32 | ids[chosen].astype(np.int64)
            copy = ids[chosen] // batch.group_size * region.size if in_group else 0
            shadow = self._shadows.setdefault((segment, region.start), _Shadow())
            for cells in shadow.cells(offsets + copy, instruction.type.size):
                for earlier in (_write if writes else _read)(shadow.marks, cells, marks):
                    for lane in self._unordered(earlier, marks, batch.group_size):
                        pair = earlier[lane], marks[lane]
                        if not (instruction.atomic and self._event(pair[0]).instruction.atomic):
                            self._report(region, int(offsets[lane]), batch.positions, *pair)

    def _unordered(self, earlier: Marks, later: Marks, group_size: int) -> Indices:
        (lanes,) = ((earlier != 0) & ((earlier ^ later) & _WORK_ITEM != 0)).nonzero()
        time, a, b = earlier[lanes] >> 32, earlier[lanes] & _WORK_ITEM, later[lanes] & _WORK_ITEM
        ordered = (self._times[_RELEASED, a] >= time) & (self._times[_ACQUIRED, b] >= time)
        ordered |= (a // group_size == b // group_size) & (self._times[_AT_BARRIER, b] >= time)
        return np.compress(~ordered, lanes)

    def _report(self, region: MemoryRegion, offset: int, positions: Positions, *marks: int) -> None:
        if name := self._namer(region.start + offset, f"offset {offset} of {region.name}"):
            first, second = (self._describe(mark, positions) for mark in marks)
            in_group = self._event(marks[0]).instruction.segment is Segment.GROUP
            hint = _HINT_IN_GROUP if in_group else _HINT
            raise DeviceError(f"data race on {name}: {first}, and {second}\n    hint: {hint}")

    def _event(self, mark: int) -> _Event:
        return self._events[(mark >> 32) - 1]

    def _describe(self, mark: int, positions: Positions) -> str:
        instruction, call, writes = self._event(mark)
        origin = (call or instruction).origin
        caller = (origin and self._inlined_from(origin.line)) or (call and _where(call))
        access = f"{'writes' if writes else 'reads'} it at {_where(instruction)}"
        return f"work-item {positions.flat_id(mark & _WORK_ITEM)} {access}" + (
            f" (called from {caller})" if caller else ""
        )


def _write(shadow: Marks, cells: Indices, marks: Marks) -> list[Marks]:
    """Note writes in the shadow, and return the accesses that each lane's may race with."""
    earlier = list(shadow[:, cells])
    shadow[_WRITER, cells[::-1]] = marks[::-1]  # Of lanes that write together, the first stays.
    return [*earlier, shadow[_WRITER, cells]]


def _read(shadow: Marks, cells: Indices, marks: Marks) -> list[Marks]:
    """Note reads in the shadow, and return the accesses that each lane's may race with.

    The two readers that it keeps differ, so that one of them is not whoever writes next.
    """
    previous = shadow[_READER, cells]
    shadow[_READER, cells[::-1]] = marks[::-1]
    latest = shadow[_READER, cells]
    for candidates in (previous, marks):
        (lanes,) = ((candidates != 0) & ((candidates ^ latest) & _WORK_ITEM != 0)).nonzero()
        shadow[_OTHER_READER, cells[lanes[::-1]]] = candidates[lanes[::-1]]
    return [shadow[_WRITER, cells]]
