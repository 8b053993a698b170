"""The array arguments that a kernel takes by address and length."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graal_py.meta.kinds import INT, JavaKind
from graal_py_hotspot_hsail.compiler.signature import LENGTH
from graal_py_hotspot_hsail.launch.dispatcher import Launch
from graal_py_hotspot_hsail.python.card_arrays import (
    borrow_from_card,
    card_footprint,
    card_identity,
)
from graal_py_hotspot_hsail.python.conversions import (
    array_identity,
    check_array,
    describe,
    is_writable,
)
from graal_py_hotspot_hsail.python.overlaps import Footprint, find_overlap
from graal_py_hsail.devices.interface import Buffer, Device


class FlatParameter(NamedTuple):
    position: int
    name: str
    kind: JavaKind
    dtype: np.dtype[Any]
    written: bool


def pass_as_they_lie(
    parameters: Sequence[FlatParameter], values: Sequence[Any], bits: dict[int, int], device: Device
) -> bool:
    """The usual case of arrays in the device's own memory, where microseconds count.

    If an array is in any way unusual the answer is False, and `FlatArrays` must deal with it.
    """
    bounds: list[tuple[int, int]] = []
    for position, _, _, dtype, _ in parameters:
        start, length = device.locate(values[position], dtype)
        if not 0 < length <= INT.max:
            return False
        stop = start + length * dtype.itemsize
        bits[position], bits[position + LENGTH] = start, length
        for other_start, other_stop in bounds:
            if start < other_stop and other_start < stop:
                return False
        bounds.append((start, stop))
    return True


@dataclass
class _JavaArray:
    """What one or more arguments stand for."""

    footprint: Footprint
    length: int
    host: NDArray[Any] | None  # None on a GPU.
    address: int = 0
    positions: list[int] = field(default_factory=list)
    stand_in: NDArray[Any] | None = None  # A copy, where the array cannot be used as it lies.
    buffer: Buffer | None = None


class FlatArrays:
    """Checks the arguments and adds them to the launch. Afterwards, `write_back`."""

    def __init__(
        self, parameters: Sequence[FlatParameter], values: Sequence[object], launch: Launch
    ) -> None:
        self._launch = launch
        self._arrays: dict[object, _JavaArray] = {}
        for parameter in parameters:
            launch.bits[parameter.position] = launch.bits[parameter.position + LENGTH] = 0
            if (value := values[parameter.position]) is not None:
                self._add(parameter, value)
        self.footprints = [array.footprint for array in self._arrays.values()]
        if error := find_overlap(self.footprints):
            raise error
        taken: set[int] = set()
        for array in self._arrays.values():
            self._place(array, taken)
            for position in array.positions:
                launch.bits[position], launch.bits[position + LENGTH] = array.address, array.length

    def _add(self, parameter: FlatParameter, value: object) -> None:
        position, name, kind, dtype, written = parameter
        if isinstance(value, np.ndarray):
            check_array(value, kind, 1, name)
            identity, writable = array_identity(value), is_writable(value)
            array = _JavaArray(Footprint.of(value, written, name), len(value), value)
        elif foreign := borrow_from_card(value, self._launch.device, name):
            check_array(foreign, kind, 1, name)
            identity, writable = card_identity(foreign, value), not foreign.read_only
            array = _JavaArray(card_footprint(foreign, written, name), foreign.shape[0], None)
            if not array.length:
                array.host = np.empty(0, dtype)
        else:
            wanted = f"a NumPy array of {dtype} or None"
            raise TypeError(
                f"{name} is a Java {kind}[], so it needs {wanted}, not {describe(value)}"
            )
        if written and not writable:
            raise ValueError(f"{name} is read-only, and the kernel may write to it")
        known = self._arrays.setdefault(identity, array)
        known.positions.append(position)
        if written:
            known.footprint, known.host = array.footprint, array.host

    def _place(self, array: _JavaArray, taken: set[int]) -> None:
        """The code compares arrays by their addresses, so each gets its own."""
        host, (start, *_, name) = array.host, array.footprint
        if host is None:
            if start in taken:
                raise ValueError(f"{name} starts where another array does; pass a copy of it")
            array.address = start
        else:
            if not array.length:
                array.stand_in = np.empty(1, host.dtype)[:0]
            elif start in taken or not (host.flags.c_contiguous and host.flags.aligned):
                array.stand_in = np.array(host)
            memory = np.asarray(host if array.stand_in is None else array.stand_in)
            array.buffer = self._launch.device.map(name, memory.view(np.uint8))
            array.address = array.buffer.address
            self._launch.buffers.append(array.buffer)
            copied = array.buffer.push() + (0 if array.stand_in is None else memory.nbytes)
            self._launch.report.bytes_copied += copied
        taken.add(start)

    def write_back(self) -> None:
        for array in self._arrays.values():
            if array.footprint.written and array.buffer:
                self._launch.report.bytes_copied += array.buffer.pull()
                if array.stand_in is not None and array.host is not None:
                    array.host[...] = array.stand_in
                    self._launch.report.bytes_copied += array.host.nbytes
