"""Arguments that lie on the GPU: CuPy's and PyTorch's arrays, and those of `to_device`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from graal_py_hotspot_hsail.python.overlaps import Footprint
from graal_py_hsail.devices.interface import Buffer, Device

if TYPE_CHECKING:
    from graal_py_hsail.devices.cuda.arrays import ForeignArray


def borrow_from_card(value: object, device: Device, name: str) -> ForeignArray | None:
    """None if the value is no array on a GPU."""
    try:
        interface = getattr(value, "__cuda_array_interface__", None)
    except (RuntimeError, TypeError, KeyError) as error:  # PyTorch's ways to refuse a tensor.
        raise TypeError(f"{name} cannot be used as an array: {error}") from None
    if interface is None:
        return None
    if device.name != "cuda":
        raise TypeError(f"{name} is on a GPU, which the {device.name} device cannot reach")
    from graal_py_hsail.devices.cuda.arrays import borrow

    try:
        foreign = borrow(value, interface)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if not foreign.contiguous:
        raise ValueError(f"{name} is a strided GPU array; pass a contiguous copy")
    if foreign.address % foreign.dtype.itemsize:
        raise ValueError(f"{name} is not aligned to its elements")
    return foreign


def card_identity(foreign: ForeignArray, value: object) -> object:
    """Views of the same elements are one Java array."""
    return (foreign.address, foreign.shape, foreign.dtype) if all(foreign.shape) else id(value)


def card_footprint(foreign: ForeignArray, written: bool, name: str) -> Footprint:
    size = math.prod(foreign.shape) * foreign.dtype.itemsize
    start = foreign.address if size else 0
    return Footprint(start, start + size, 1, 1, written, name)


class StagedArrays:
    """Those that must go into the heap get there through a copy on the host."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._staged: dict[object, tuple[NDArray[Any], Buffer, bytes]] = {}
        self.footprints: list[Footprint] = []
        self.bytes_copied = 0

    def stage(self, value: object, name: str) -> NDArray[Any] | None:
        """None if the value is no array on a GPU."""
        if (foreign := borrow_from_card(value, self._device, name)) is None:
            return None
        if (identity := card_identity(foreign, value)) not in self._staged:
            array, buffer = foreign.stage(name)
            self._staged[identity] = array, buffer, array.tobytes()
            self.footprints.append(card_footprint(foreign, not foreign.read_only, name))
            self.bytes_copied += array.nbytes
        return self._staged[identity][0]

    def write_back(self) -> None:
        for array, buffer, original in self._staged.values():
            if array.tobytes() != original:
                self.bytes_copied += buffer.push()
