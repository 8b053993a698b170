"""A kernel's code on one device, and a single dispatch of it."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from graal_py_hotspot_hsail.config import WorkItemRecord
from graal_py_hotspot_hsail.runtime.exceptions import Failure, read_failure
from graal_py_hotspot_hsail.signature import Hidden
from graal_py_hotspot_hsail.vm import CompiledCode
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.interface import Buffer, Device, Dispatch

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.runtime.dispatcher import Launch
    from graal_py_hotspot_hsail.runtime.inspector import Inspector

_RECORD = Hidden.RECORD.value
_NO_FAILURE = bytes(WorkItemRecord.SHARED_SIZE)


class LoadedCode:
    """Several threads may dispatch it at once."""

    def __init__(self, code: CompiledCode, device: Device) -> None:
        ((self._name, self._signature),) = code.kernels.items()
        self._device = device
        self._can_fail = _RECORD in self._signature.parameters
        self._executable = device.load(parse_module(code.hsail))
        self._spare_records: list[Buffer] = []  # They are clear.

    def dispatch(
        self, launch: Launch, inspector: Inspector | None, size: int, own: Sequence[Buffer] = ()
    ) -> Failure | None:
        """`own` are buffers of the runtime's, beyond those of the launch."""
        try:
            record = self._spare_records.pop()
        except IndexError:
            record = self._device.map("the failure record", np.array([*_NO_FAILURE], np.uint8))
            record.push()
        signature, bits = self._signature, launch.bits
        bits[_RECORD] = record.address
        dispatch = Dispatch(
            self._name,
            size,
            [*map(bits.__getitem__, signature.parameters)],
            [*launch.buffers, *own, record],
            None,
            signature.call_depth,
            signature.locked_at is not None,
        )
        if inspector:
            dispatch.inspection = inspector.prepare(bits.get(Hidden.FIRST_ID, 0), [*own, record])
        start = perf_counter()
        self._executable.launch(dispatch)
        launch.report.kernel_seconds += perf_counter() - start
        failure = None
        if self._can_fail:
            record.pull()
            if record.host.tobytes() != _NO_FAILURE:
                failure = read_failure(record.host)
                record.clear(0, WorkItemRecord.SHARED_SIZE)
        self._spare_records.append(record)
        return failure
