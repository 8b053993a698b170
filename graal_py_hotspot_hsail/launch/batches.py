"""Runs a kernel whose work-items each need a record, a batch at a time.

Between batches no work-item is running, and that is when garbage is collected. A work-item that
finds the heap crowded does not start, and its batch is launched again after the collection. Those
that wait for one another always start, since a group must run as a whole.
"""

from __future__ import annotations

import struct
from collections.abc import Callable

import numpy as np

from graal_py.meta.heap import NULL
from graal_py_hotspot_hsail.compiler.signature import (
    FIRST_ID,
    RECORDS,
    STARTED,
    Signature,
    Slot,
    SlotRole,
    range_slot,
)
from graal_py_hotspot_hsail.compiler.sites import Event
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.launch.device_heap import DeviceHeap
from graal_py_hotspot_hsail.launch.exceptions import Failure, read_failure
from graal_py_hotspot_hsail.launch.ranges import Slabs
from graal_py_hotspot_hsail.memory.config import WorkItemRecord
from graal_py_hsail.devices.grid import MAX_RANK, Grid, line
from graal_py_hsail.devices.interface import Buffer, Device

# A whole batch may start at once, before any of it has allocated. So batches start small, and
# grow only as far as the heap could bear several times what work-items have needed so far.
_FIRST_BATCH, _GROWTH, _MARGIN = 1, 16, 4
_LEAST_ASSUMED_NEED = 16 << 10
_NEED_TO_THROW = 256

# Takes a grid size and the memory of the hidden arguments; tells of the launch's own record.
Run = Callable[[int, list[Buffer]], Failure | None]


class Batches:
    def __init__(
        self, vm: VirtualMachine, device: Device, signature: Signature, heap: DeviceHeap | None
    ) -> None:
        self._vm = vm
        self._device = device
        self._signature = signature
        self._heap = heap if signature.allocates else None
        self._lowest: Failure | None = None

    def run(self, grid: Grid, arguments: dict[Slot, int], dispatch: Run) -> Failure | None:
        """Run all the work-items, adding to the arguments those of each batch."""
        heap, record_size, count = self._heap, self._signature.record_size, grid.count
        slabs = Slabs(grid if self._signature.uses_range else line(count))
        largest = min(count, self._device.capabilities.batch_memory // record_size)
        only_to_throw = self._signature.allocates_only_to_throw
        if heap:
            need = _NEED_TO_THROW if only_to_throw else _LEAST_ASSUMED_NEED
            largest = min(largest, max(heap.free // (_MARGIN * need), 1))
        largest = max(largest, slabs.size)
        records = self._device.map(
            "the work-items' records", np.empty(largest * record_size, np.uint8)
        )
        started = self._device.map("the started flags", np.empty(largest, np.uint8))
        arguments[RECORDS], arguments[STARTED] = records.address, started.address
        first, size = 0, _FIRST_BATCH if heap and not only_to_throw else largest
        while first < count:
            size = max(min(size, largest, count - first) // slabs.size, 1) * slabs.size
            arguments[FIRST_ID] = first
            for d, length in enumerate((*grid.size, 1, 1)[:MAX_RANK]):
                arguments[range_slot(SlotRole.RANGE_SIZE, d)] = length
                arguments[range_slot(SlotRole.ORIGIN, d)] = slabs.origin(first, d)
            if heap:
                started.clear(0, size)
            allocated, waiting = 0, True
            while waiting:
                top = self._vm.heap.top
                if failure := dispatch(size, [records, started]):
                    self._note(first, failure.work_item, records)
                waiting = False
                if heap:
                    allocated += heap.read_top() - top
                if heap and heap.is_crowded:
                    started.pull(0, size)
                    waiting = not (self._signature.has_meetings or started.host[:size].all())
                    if waiting or first + size < count:
                        self._collect(heap)
            first += size
            if heap:
                size = max(min(size * _GROWTH, heap.free * size // (_MARGIN * allocated + 1)), 1)
        return self._lowest

    def _collect(self, heap: DeviceHeap) -> None:
        if self._lowest:
            self._lowest.exception = heap.collect(self._lowest.exception)
        else:
            heap.collect(NULL)

    def _note(self, first: int, index: int, records: Buffer) -> None:
        start, sites = index * self._signature.record_size, self._vm.sites
        records.pull(start, start + self._signature.record_size)
        record = records.host[start:]
        failure = read_failure(record)
        assert failure is not None
        failure.work_item = first + index
        (depth,) = struct.unpack_from("<i", record.data, WorkItemRecord.DEPTH)
        calls = np.frombuffer(record, np.int32, depth, WorkItemRecord.CALL_SITES)
        failure.call_sites = calls[::-1].tolist()
        if sites[failure.site].cause is Event.UNWIND:
            (failure.exception,) = struct.unpack_from("<q", record.data, WorkItemRecord.EXCEPTION)
        candidates = filter(None, (self._lowest, failure))
        self._lowest = min(
            candidates, key=lambda f: (sites[f.site].cause is not Event.TRAP, f.work_item)
        )
