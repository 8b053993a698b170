"""The arrays of CuPy, PyTorch and their like are checked here before a kernel uses them."""

from __future__ import annotations

import math
import sys
from typing import Any

import numpy as np

from graal_py_hsail.devices.gpu.driver import DEFAULT_STREAM, CardDriver


def borrow(driver: CardDriver, array: object, interface: dict[str, Any], name: str) -> int:
    """Return the address in an array's `__cuda_array_interface__`, once its pending work is done.

    Raises ValueError if a kernel cannot use the array where it lies.
    """
    if interface.get("mask") is not None:
        raise ValueError(f"{name}: a masked GPU array cannot be used")
    shape, size = interface["shape"], np.dtype(interface["typestr"]).itemsize
    address: int = interface["data"][0]
    if not math.prod(shape):
        return address
    if (ordinal := driver.card_of(address)) is None:
        raise ValueError(f"{name}: the array's memory is not on a GPU")
    check_card(driver, ordinal, name)
    if not _is_contiguous(shape, interface.get("strides"), size):
        raise ValueError(f"{name} is a strided GPU array; pass a contiguous copy")
    if address % size:
        raise ValueError(f"{name} is not aligned to its elements")
    driver.follow(_stream(array, interface))
    return address


def check_card(driver: CardDriver, ordinal: int, name: str) -> None:
    """Raise ValueError if an array lies on another card than the launch's."""
    if ordinal != driver.ordinal:
        raise ValueError(
            f"{name} is on cuda:{ordinal}, but the launch is on cuda:{driver.ordinal}; "
            f'launch with device="cuda:{ordinal}", or copy the array'
        )


def locate(driver: CardDriver, array: Any, dtype: np.dtype[Any]) -> tuple[int, int]:
    """Do the work of `Device.locate`. What is unusual is left to `borrow`, which can explain it."""
    try:
        interface = array.__cuda_array_interface__
    except (AttributeError, RuntimeError, TypeError, KeyError):
        return 0, 0
    (address, read_only), shape = interface["data"], interface["shape"]
    unusual = read_only or interface.get("strides") or interface.get("mask") is not None
    if unusual or len(shape) != 1 or interface["typestr"] != dtype.str or address % dtype.itemsize:
        return 0, 0
    if _stream(array, interface) != DEFAULT_STREAM or driver.card_of(address) != driver.ordinal:
        return 0, 0
    driver.follow_later()
    return address, shape[0]


def _stream(array: Any, interface: dict[str, Any]) -> int:
    """Return where work on an array may be pending. PyTorch does not say: it is its current one."""
    stream: int | None = interface.get("stream")
    if not stream and (torch := sys.modules.get("torch")) and isinstance(array, torch.Tensor):
        stream = torch.cuda.current_stream(array.device).cuda_stream
    return stream or DEFAULT_STREAM


def _is_contiguous(shape: tuple[int, ...], strides: tuple[int, ...] | None, size: int) -> bool:
    return strides is None or all(
        shape[axis] == 1 or stride == size * math.prod(shape[axis + 1 :])
        for axis, stride in enumerate(strides)
    )
