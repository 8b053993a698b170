"""A DeviceArray stays on the card between launches."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graal_py_hsail.devices import card_name, device_name, open_device
from graal_py_hsail.devices.gpu.driver import DEFAULT_STREAM
from graal_py_hsail.devices.gpu.pool import CardMemory
from graal_py_hsail.devices.gpu.transfers import Transfers

if TYPE_CHECKING:
    from graal_py_hsail.devices.gpu.device import GpuDevice


class DeviceArray:
    """Holds a C-contiguous array in the GPU's memory, which is freed along with the object.

    A copy or a pickle of it has memory of its own.
    """

    def __init__(
        self, memory: CardMemory, transfers: Transfers, shape: tuple[int, ...], dtype: np.dtype[Any]
    ) -> None:
        self._memory = memory
        self._transfers = transfers
        self.shape = shape
        self.dtype = dtype

    def numpy(self) -> NDArray[Any]:
        """Return a copy in the host's memory."""
        array = np.empty(self.shape, self.dtype)
        self._transfers.pull(array.ctypes.data, settled_address(self), array.nbytes)
        return array

    def __reduce__(self) -> tuple[object, ...]:
        return to_device, (self.numpy(), card_name(card_of(self)))

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array without dimensions has no length")
        return self.shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype})"

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        self._memory.lend()
        address = self._memory.address if math.prod(self.shape) else 0  # As the protocol asks.
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "data": (address, False),
            "strides": None,
            "stream": DEFAULT_STREAM,  # Where one borrower finds the work of another.
        }


def settled_address(array: DeviceArray) -> int:
    """Return where an array lies, once other libraries' work on it is done."""
    array._memory.settle()
    return array._memory.address


def card_of(array: DeviceArray) -> int:
    """Return the number of the GPU on which an array lies."""
    return array._transfers.ordinal


def to_device(array: ArrayLike, device: str = "cuda") -> DeviceArray:
    """Copy an array to a GPU, such as "cuda:1". Launches on that GPU then use it in place."""
    if not device_name(device).startswith("cuda"):
        raise ValueError(f"{device} is no GPU, and uses NumPy's arrays where they lie")
    host = np.asarray(array, order="C")
    if host.dtype.kind not in "biuf" or not host.dtype.isnative:
        raise TypeError(f"an array of {host.dtype} cannot go to the GPU")
    card = cast("GpuDevice", open_device(device))
    memory = card.pool.allocate(host.nbytes)
    card.transfers.push(host.ctypes.data, memory.address, host.nbytes)
    return DeviceArray(memory, card.transfers, host.shape, host.dtype)
