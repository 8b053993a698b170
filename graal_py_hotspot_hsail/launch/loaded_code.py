"""Loads a kernel's code on one device, and dispatches it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from graal_py_hotspot_hsail.compiler.artifact import CompiledCode
from graal_py_hotspot_hsail.compiler.signature import FIRST_ID, RECORD, Slot
from graal_py_hotspot_hsail.launch.exceptions import Failure, read_failure
from graal_py_hotspot_hsail.launch.launch import Launch
from graal_py_hotspot_hsail.launch.ranges import Slabs, check_group_memory
from graal_py_hotspot_hsail.memory.config import WorkItemRecord
from graal_py_hsail.devices.grid import Grid, line
from graal_py_hsail.devices.interface import Buffer, Device, Dispatch

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.launch.inspector import Inspector

_NO_FAILURE = bytes(WorkItemRecord.SHARED_SIZE)


class LoadedCode:
    """Holds a kernel as a device has finalized it. Several threads may dispatch it at once."""

    def __init__(self, code: CompiledCode, device: Device) -> None:
        ((self._name, self._signature),) = code.kernels.items()
        check_group_memory(self._signature, device)
        self._device = device
        self._executable = device.load_text(code.hsail)
        self._spare_records: list[Buffer] = []  # They are clear.

    def dispatch(
        self, launch: Launch, inspector: Inspector | None, size: int, own: Sequence[Buffer] = ()
    ) -> Failure | None:
        """Run so many work-items once. `own` has the runtime's buffers, beyond the launch's."""
        grid = self._part(launch.grid, size)
        try:
            record = self._spare_records.pop()
        except IndexError:
            record = self._new_record()
        dispatch = self._dispatch(grid, launch.bits, [*launch.buffers, *own], record)
        if inspector:
            first_id = launch.bits.get(FIRST_ID, 0)
            dispatch.inspection = inspector.prepare(first_id, [*own, record])
        start = perf_counter()
        self._executable.launch(dispatch)
        launch.report.kernel_seconds += perf_counter() - start
        if RECORD in self._signature.slots:
            record.pull()
        failure = _take_failure(record)
        self._spare_records.append(record)
        return failure

    def repeater(
        self, grid: Grid, bits: dict[Slot, int], carried: Sequence[Buffer]
    ) -> Callable[[], Failure | None] | None:
        """Return a quick way to launch again with what `bits` then holds, if the device has one.

        Each run takes the `carried` buffers to the device and back.
        """
        if self._signature.record_size or self._signature.locked_at:
            return None
        slots, record, get = self._signature.slots, self._new_record(), bits.__getitem__
        grid = self._part(grid, self._signature.grid_size or grid.count)
        dispatch = self._dispatch(grid, bits, [], record)
        dispatch.buffers = [*carried, record] if RECORD in slots else carried
        dispatch.refilled = carried
        if (run := self._executable.repeater(dispatch)) is None:
            return None

        def repeat() -> Failure | None:
            run(map(get, slots))
            return _take_failure(record)

        return repeat

    def _part(self, grid: Grid, size: int) -> Grid:
        """Return the device's grid for so many work-items of a launch's.

        Most kernels ask only for flattened ids, so any grid runs as a line, in groups of the same
        volume. One finalized version then serves every shape, as do batches and tiles.
        """
        if self._signature.uses_range:
            return Slabs(grid).part(size) if size < grid.count else grid
        group = None if self._signature.chooses_groups else grid.group
        return line(size, prod(group)) if group else line(size)

    def _new_record(self) -> Buffer:
        record = self._device.map("the failure record", np.zeros(len(_NO_FAILURE), np.uint8))
        record.push()
        return record

    def _dispatch(
        self, grid: Grid, bits: dict[Slot, int], buffers: list[Buffer], record: Buffer
    ) -> Dispatch:
        signature, bits[RECORD] = self._signature, record.address
        arguments = [bits[slot] for slot in signature.slots]
        serial = signature.locked_at is not None
        buffers.append(record)
        return Dispatch(self._name, grid, arguments, buffers, signature.call_depth, serial)


def _take_failure(record: Buffer) -> Failure | None:
    if record.host.tobytes() == _NO_FAILURE:
        return None
    failure = read_failure(record.host)
    record.clear(0, len(_NO_FAILURE))
    return failure
