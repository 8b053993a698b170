"""The array arguments that a kernel takes by address and length."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graal_py.meta.kinds import JavaKind
from graal_py_hotspot_hsail.runtime.values import (
    DTYPES,
    check_array,
    describe,
    overlap_error,
    same_elements,
)
from graal_py_hsail.devices.interface import Buffer, Device


@dataclass
class _HostArray:
    name: str
    array: NDArray[Any]
    written: bool
    stand_in: NDArray[Any] | None = None  # A copy, where the array cannot be used as it lies.
    buffer: Buffer | None = None


@dataclass
class _CardArray:
    name: str
    address: int
    size: int
    written: bool


def is_on_card(value: object) -> bool:
    return not isinstance(value, np.ndarray) and hasattr(value, "__cuda_array_interface__")


def borrow_from_card(value: object, device: Device, name: str) -> Any:
    """A ForeignArray."""
    if device.name != "cuda":
        raise TypeError(f"{name} is on a GPU, which the {device.name} device cannot reach")
    from graal_py_hsail.devices.cuda.arrays import borrow

    try:
        foreign = borrow(value)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if not foreign.contiguous:
        raise ValueError(f"{name} is a strided GPU array; pass a contiguous copy")
    return foreign


class FlatArrays:
    """Add each argument, then `place` them; after the launch, `write_back`."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._on_host: list[_HostArray] = []
        self._on_card: list[_CardArray] = []
        self._arguments: dict[int, _HostArray | _CardArray | None] = {}
        self.lengths: dict[int, int] = {}
        self.buffers: list[Buffer] = []

    @property
    def host_arrays(self) -> list[NDArray[Any]]:
        return [entry.array for entry in self._on_host]

    def add(self, index: int, name: str, value: object, kind: JavaKind, written: bool) -> None:
        self._arguments[index], self.lengths[index] = None, 0
        if value is None:
            return
        if isinstance(value, np.ndarray):
            check_array(value, kind, 1, name)
            entry = next((e for e in self._on_host if same_elements(e.array, value)), None)
            if entry is None:
                self._on_host.append(entry := _HostArray(name, value, written))
            entry.written |= written
            self._arguments[index], self.lengths[index] = entry, len(value)
            read_only = not value.flags.writeable or (value.strides == (0,) and len(value) > 1)
        elif is_on_card(value):
            foreign = borrow_from_card(value, self._device, name)
            check_array(foreign, kind, 1, name)
            (length,), read_only = foreign.shape, foreign.read_only
            if foreign.address % kind.size:
                raise ValueError(f"{name} is not aligned to its elements")
            # An empty array is never read, so any address of its own will do.
            address = foreign.address if length else id(value)
            self._on_card.append(_CardArray(name, address, length * kind.size, written))
            self._arguments[index], self.lengths[index] = self._on_card[-1], length
        else:
            wanted = f"a NumPy array of {DTYPES[kind]} or None"
            raise TypeError(
                f"{name} is a Java {kind}[], so it needs {wanted}, not {describe(value)}"
            )
        if written and read_only:
            raise ValueError(f"{name} is read-only, and the kernel may write to it")

    def place(self) -> tuple[dict[int, int], int]:
        """Return each argument's address, and how many bytes were copied."""
        for a, b in combinations(self._on_card, 2):
            overlap = a.address < b.address + b.size and b.address < a.address + a.size
            one_array = (a.address, a.size) == (b.address, b.size)
            if overlap and not one_array and (a.written or b.written or a.address == b.address):
                raise overlap_error(a.name, b.name)
        for first, second in combinations(self._on_host, 2):
            if np.shares_memory(first.array, second.array):
                if first.written or second.written:
                    raise overlap_error(first.name, second.name)
                if first.array.ctypes.data == second.array.ctypes.data:  # `==` compares addresses.
                    second.stand_in = second.array.copy()
        copied = sum(map(self._map, self._on_host))
        addresses = {index: _address(entry) for index, entry in self._arguments.items()}
        return addresses, copied

    def _map(self, entry: _HostArray) -> int:
        array, flags = entry.array, entry.array.flags
        if not array.size:
            entry.stand_in = np.empty(1, array.dtype)[:0]  # An address that no other array has.
        elif not (flags.c_contiguous and flags.aligned):
            entry.stand_in = array.copy()
        memory = array if entry.stand_in is None else entry.stand_in
        entry.buffer = self._device.map(entry.name, memory.view(np.uint8))
        self.buffers.append(entry.buffer)
        return entry.buffer.push() + (0 if entry.stand_in is None else memory.nbytes)

    def write_back(self) -> int:
        copied = 0
        for entry in self._on_host:
            if entry.written and entry.buffer:
                copied += entry.buffer.pull()
                if entry.stand_in is not None:
                    entry.array[...] = entry.stand_in
                    copied += entry.array.nbytes
        return copied


def _address(entry: _HostArray | _CardArray | None) -> int:
    if isinstance(entry, _HostArray):
        assert entry.buffer is not None
        return entry.buffer.address
    return entry.address if entry else 0
