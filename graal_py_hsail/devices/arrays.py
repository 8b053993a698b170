"""Arrays that lie in a device's own memory, such as those of CuPy and PyTorch, are found here."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from graal_py_hsail.devices.interface import Buffer, Bytes


@dataclass(frozen=True)
class ResidentArray:
    """Describes an array that kernels can use where it lies on a device, while its owner lives.

    Its elements are aligned, and contiguous in C's order. Unless there are none, the address is
    not zero.
    """

    address: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    read_only: bool
    mirror: Callable[[Bytes], Buffer]  # Pairs host memory of the same size with the elements.

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def stage(self) -> tuple[NDArray[Any], Buffer]:
        """Return a copy in the host's memory, and the buffer whose `push` writes that back."""
        array = np.empty(self.shape, self.dtype)
        buffer = self.mirror(array.reshape(-1).view(np.uint8))
        buffer.pull()
        array.flags.writeable = not self.read_only
        return array, buffer


def card_interface(value: object, name: str) -> dict[str, Any] | None:
    """Return the value's `__cuda_array_interface__`, or None if it is no array on a GPU."""
    try:
        return getattr(value, "__cuda_array_interface__", None)
    except (RuntimeError, TypeError, KeyError) as error:  # PyTorch's ways to refuse a tensor.
        raise TypeError(f"{name} cannot be used as an array: {error}") from None
