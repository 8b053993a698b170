"""Does the few things that an elementwise function needs of arrays, in their own library."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from graal_py_hsail.devices import card_name
from graal_py_hsail.devices.arrays import card_interface

Shape = tuple[int, ...]
DType = np.dtype[Any]

_NOTHING_TO_SELECT = nullcontext()


class NumPyArrays:
    """Works on NumPy's arrays, or on those of a library with the same functions, such as CuPy."""

    def __init__(self, module: Any, default_device: str) -> None:
        self._module = module
        self.default_device = default_device

    def selected(self) -> AbstractContextManager[object]:
        """Return a context in which the library makes its arrays on the default device."""
        return _NOTHING_TO_SELECT

    def adopt(self, value: Any) -> Any:
        """Return a value as an array of this library."""
        return self._module.asarray(value)

    def dtype_of(self, array: Any) -> DType:
        dtype: DType = array.dtype
        return dtype

    def empty(self, shape: Shape, dtype: DType) -> Any:
        return self._module.empty(shape, dtype)

    def packed(self, array: Any, shape: Shape, dtype: DType) -> Any:
        """Return an array with a shape and a type, contiguous. It is copied only if need be."""
        if array.shape != shape:
            array = self._module.broadcast_to(array, shape)
        return array.astype(dtype, order="C", copy=False)

    def is_packed(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous)

    def may_overlap(self, first: Any, second: Any) -> bool:
        return bool(self._module.may_share_memory(first, second))

    def move_to_front(self, array: Any, axis: int) -> Any:
        return self._module.moveaxis(array, axis, 0)


class CardArrays(NumPyArrays):
    """Works on the arrays of one GPU. `select` is how the library makes that the current one."""

    def __init__(self, module: Any, ordinal: int, select: Any) -> None:
        super().__init__(module, card_name(ordinal))
        self._ordinal, self._select = ordinal, select

    def selected(self) -> AbstractContextManager[object]:
        context: AbstractContextManager[object] = self._select(self._ordinal)
        return context


class TorchArrays(CardArrays):
    """Works on PyTorch's tensors on a GPU."""

    def adopt(self, value: Any) -> Any:
        return self._module.as_tensor(value, device="cuda")

    def dtype_of(self, array: Any) -> DType:
        return np.dtype(str(array.dtype).removeprefix("torch."))

    def empty(self, shape: Shape, dtype: DType) -> Any:
        return self._module.empty(shape, dtype=getattr(self._module, dtype.name), device="cuda")

    def packed(self, array: Any, shape: Shape, dtype: DType) -> Any:
        return array.to(getattr(self._module, dtype.name)).broadcast_to(shape).contiguous()

    def is_packed(self, array: Any) -> bool:
        return bool(array.is_contiguous())

    def may_overlap(self, first: Any, second: Any) -> bool:
        return bool(first.untyped_storage().data_ptr() == second.untyped_storage().data_ptr())


_ON_HOST = NumPyArrays(np, "cpu")


def library_of(values: Iterable[object]) -> NumPyArrays:
    """Return the library of the first value that lies on a GPU, or else NumPy."""
    for value in values:
        if type(value) is np.ndarray:
            continue
        if isinstance(value, np.ma.MaskedArray):
            raise TypeError("a masked array cannot be used, since its mask would be ignored")
        if card_interface(value, "an argument") is not None:
            if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
                return TorchArrays(torch, value.device.index, torch.cuda.device)
            if cupy := sys.modules.get("cupy"):
                ordinal = (
                    value.device if isinstance(value, cupy.ndarray) else cupy.cuda.Device()
                ).id
                return CardArrays(cupy, ordinal, cupy.cuda.Device)
            raise TypeError("an array on a GPU must be CuPy's or PyTorch's; use cupy.asarray")
    return _ON_HOST
