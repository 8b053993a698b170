"""Brings to a device the arrays that a kernel takes by address and length, and takes them back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graal_py_hotspot_hsail.compiler.signature import Slot
from graal_py_hotspot_hsail.launch.launch import Launch
from graal_py_hotspot_hsail.launch.overlaps import ArraySpan, find_overlap, is_writable
from graal_py_hsail.devices.arrays import ResidentArray
from graal_py_hsail.devices.interface import Buffer


class ArrayArgument(NamedTuple):
    """Holds the elements of a Java array, on the host or on the device.

    One array has one identity.
    """

    identity: object
    elements: NDArray[Any] | ResidentArray


@dataclass
class _JavaArray:
    """Stands for one Java array, which may be passed as several arguments."""

    span: ArraySpan
    length: int
    host: NDArray[Any] | None  # None if it lies on the device.
    address: int = 0
    slots: list[tuple[Slot, Slot]] = field(default_factory=list)  # For its address and length.
    stand_in: NDArray[Any] | None = None  # A copy, where the array cannot be used as it lies.
    buffer: Buffer | None = None


class FlatArrays:
    """Holds a launch's flat arrays: `add` each, `place` them, and afterwards `write_back`."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._arrays: dict[object, _JavaArray] = {}

    @property
    def spans(self) -> list[ArraySpan]:
        return [array.span for array in self._arrays.values()]

    def add(
        self, argument: ArrayArgument | None, name: str, written: bool, address: Slot, length: Slot
    ) -> None:
        """Note the array that is to fill two slots. None stands for null."""
        if argument is None:
            self._launch.bits[address] = self._launch.bits[length] = 0
            return
        identity, elements = argument
        array = _JavaArray(ArraySpan.of(elements, written, name), elements.shape[0], None)
        if isinstance(elements, ResidentArray):
            writable = not elements.read_only
            array.host = None if array.length else np.empty(0, elements.dtype)
        else:
            writable, array.host = is_writable(elements), elements
        if written and not writable:
            raise ValueError(f"{name} is read-only, and the kernel may write to it")
        known = self._arrays.setdefault(identity, array)
        known.slots.append((address, length))
        if written:
            known.span, known.host = array.span, array.host

    def place(self) -> None:
        """Check that the arrays are apart, make them visible to the device, and fill the slots."""
        if error := find_overlap(self.spans):
            raise error
        taken: set[int] = set()
        for array in self._arrays.values():
            self._place(array, taken)
            for address, length in array.slots:
                self._launch.bits |= {address: array.address, length: array.length}

    def _place(self, array: _JavaArray, taken: set[int]) -> None:
        """Give an array an address of its own, since the code compares arrays by address."""
        host, (start, *_, name) = array.host, array.span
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
        """Bring what the kernel may have stored to the memory that the arguments named."""
        for array in self._arrays.values():
            if array.span.written and array.buffer:
                self._launch.report.bytes_copied += array.buffer.pull()
                if array.stand_in is not None and array.host is not None:
                    array.host[...] = array.stand_in
                    self._launch.report.bytes_copied += array.host.nbytes
