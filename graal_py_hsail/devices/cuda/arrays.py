"""Arrays that stay on the card: our own, and those of CuPy, PyTorch and their like."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.arrays import ResidentArray, card_interface
from graal_py_hsail.devices.cuda.driver import ORDINAL, STREAM, Driver
from graal_py_hsail.devices.cuda.memory import Allocation, CardBuffer
from graal_py_hsail.devices.interface import Bytes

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


def adopt(device: CudaDevice, array: object, name: str) -> ResidentArray | None:
    """Do the work of `Device.adopt`."""
    if (interface := card_interface(array, name)) is None:
        return None
    if interface.get("mask") is not None:
        raise ValueError(f"{name}: a masked GPU array cannot be used")
    shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
    address, read_only = interface["data"]
    if math.prod(shape):
        with device.driver as driver:
            if (ordinal := driver.card_of(address)) is None:
                raise ValueError(f"{name}: the array's memory is not on a GPU")
            if ordinal != ORDINAL:
                raise ValueError(f"{name} is on GPU {ordinal}, but kernels run on GPU {ORDINAL}")
            if (stream := _stream(array, interface)) != STREAM:
                driver.call("cuStreamSynchronize", stream)
        if not _is_contiguous(shape, interface.get("strides"), dtype.itemsize):
            raise ValueError(f"{name} is a strided GPU array; pass a contiguous copy")
        if address % dtype.itemsize:
            raise ValueError(f"{name} is not aligned to its elements")

    def mirror(host: Bytes) -> CardBuffer:
        return CardBuffer(name, host, address, device.pool.transfers, None)

    return ResidentArray(address, shape, dtype, read_only, mirror)


def locate(driver: Driver, array: Any, dtype: np.dtype[Any]) -> tuple[int, int]:
    """`Device.locate`. Whatever is unusual is left to `adopt`, which can say what is wrong."""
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
