"""Arrays that stay on the card: our own, and those of CuPy, PyTorch and their like."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.cuda.driver import ORDINAL, STREAM, Driver
from graal_py_hsail.devices.cuda.memory import Allocation, CardBuffer

if TYPE_CHECKING:
    from graal_py_hsail.devices.cuda.device import CudaDevice


def _device() -> CudaDevice:
    return cast("CudaDevice", open_device("cuda"))


class DeviceArray:
    """A C-contiguous array in the GPU's memory, which is freed along with this object."""

    def __init__(
        self, allocation: Allocation, shape: tuple[int, ...], dtype: np.dtype[Any]
    ) -> None:
        self._allocation = allocation
        self.shape = shape
        self.dtype = dtype

    def numpy(self) -> NDArray[Any]:
        """A copy in the host's memory."""
        array = np.empty(self.shape, self.dtype)
        _device().pool.transfers.pull(array.ctypes.data, self._allocation.address, array.nbytes)
        return array

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array without dimensions has no length")
        return self.shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype})"

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        address = self._allocation.address if math.prod(self.shape) else 0  # As the protocol asks.
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "data": (address, False),
            "strides": None,
            "stream": STREAM,
        }


def to_device(array: ArrayLike) -> DeviceArray:
    """Copy an array to the GPU, where launches then use it in place."""
    host = np.asarray(array, order="C")
    if host.dtype.kind not in "biuf" or not host.dtype.isnative:
        raise TypeError(f"an array of {host.dtype} cannot go to the GPU")
    buffer = CardBuffer.allocate(_device().pool, "the array", host.reshape(-1).view(np.uint8))
    buffer.push()
    assert buffer.allocation is not None
    return DeviceArray(buffer.allocation, host.shape, host.dtype)


@dataclass(frozen=True)
class ForeignArray:
    """Where an array lies on the card, for as long as its owner lives."""

    address: int  # Never zero, even for an empty array.
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    contiguous: bool  # In C's order.
    read_only: bool

    def stage(self, name: str) -> tuple[NDArray[Any], CardBuffer]:
        """A copy in the host's memory, and the buffer whose `push` writes that back."""
        array = np.empty(self.shape, self.dtype)
        buffer = CardBuffer(
            name, array.reshape(-1).view(np.uint8), self.address, _device().pool.transfers, None
        )
        buffer.pull()
        array.flags.writeable = not self.read_only
        return array, buffer


def borrow(array: object, interface: dict[str, Any]) -> ForeignArray:
    """Look at an object's `__cuda_array_interface__`, and put our next launch after its work.

    Raises ValueError if its memory is not on our card, or if it is masked.
    """
    if interface.get("mask") is not None:
        raise ValueError("a masked GPU array cannot be used")
    shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
    address, read_only = interface["data"]
    device = _device()
    if not math.prod(shape):
        return ForeignArray(address or device.nowhere.address, shape, dtype, True, read_only)
    driver = device.driver
    with driver:
        if (ordinal := driver.card_of(address)) is None:
            raise ValueError("the array's memory is not on a GPU")
        if ordinal != ORDINAL:
            raise ValueError(f"the array is on GPU {ordinal}, but kernels run on GPU {ORDINAL}")
        if (stream := _stream(array, interface)) != STREAM:
            driver.call("cuStreamSynchronize", stream)
    contiguous = _is_contiguous(shape, interface.get("strides"), dtype.itemsize)
    return ForeignArray(address, shape, dtype, contiguous, read_only)


def locate(driver: Driver, array: Any, dtype: np.dtype[Any]) -> tuple[int, int]:
    """`Device.locate`. Whatever is unusual is left to `borrow`, which can say what is wrong."""
    try:
        interface = array.__cuda_array_interface__
    except (AttributeError, RuntimeError, TypeError, KeyError):
        return 0, 0
    (address, read_only), shape = interface["data"], interface["shape"]
    unusual = read_only or interface.get("strides") or interface.get("mask") is not None
    if unusual or len(shape) != 1 or interface["typestr"] != dtype.str or address % dtype.itemsize:
        return 0, 0
    ready = _stream(array, interface) == STREAM and driver.card_of(address) == ORDINAL
    return (address, shape[0]) if ready else (0, 0)


def _stream(array: Any, interface: dict[str, Any]) -> int:
    """Where work on the array may be pending. PyTorch does not say, and means its current one."""
    stream = interface.get("stream")
    if not stream and (torch := sys.modules.get("torch")) and isinstance(array, torch.Tensor):
        stream = torch.cuda.current_stream(array.device).cuda_stream
    return stream or STREAM


def _is_contiguous(shape: tuple[int, ...], strides: tuple[int, ...] | None, size: int) -> bool:
    return strides is None or all(
        shape[axis] == 1 or stride == size * math.prod(shape[axis + 1 :])
        for axis, stride in enumerate(strides)
    )
