"""Arguments may lie on a GPU, as CuPy's and PyTorch's arrays and those of `to_device` do."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

from graal_py_hotspot_hsail.launch.overlaps import ArraySpan
from graal_py_hsail.devices.arrays import ResidentArray
from graal_py_hsail.devices.interface import Buffer, Device


def card_identity(foreign: ResidentArray, value: object) -> object:
    """Return a key that is equal for views of the same elements, which are one Java array."""
    return (foreign.address, foreign.shape, foreign.dtype) if all(foreign.shape) else id(value)


class StagedArrays:
    """Arrays on a GPU that must go into the heap get there through a copy on the host."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._staged: dict[object, tuple[NDArray[Any], Buffer, bytes]] = {}
        self.spans: list[ArraySpan] = []
        self.bytes_copied = 0

    def stage(self, value: object, name: str) -> NDArray[Any] | None:
        """Return the host's copy of an array on a GPU, or None for any other value."""
        if (foreign := self._device.adopt(value, name)) is None:
            return None
        if (identity := card_identity(foreign, value)) not in self._staged:
            array, buffer = foreign.stage()
            self._staged[identity] = array, buffer, array.tobytes()
            self.spans.append(ArraySpan.of(foreign, not foreign.read_only, name))
            self.bytes_copied += array.nbytes
        return self._staged[identity][0]

    def write_back(self) -> None:
        for array, buffer, original in self._staged.values():
            if array.tobytes() != original:
                self.bytes_copied += buffer.push()
