"""Checks Python and NumPy values against Java's primitive types. Nothing is converted silently."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from graal_py.meta.arithmetic import integer_to_bits, to_bits, to_float
from graal_py.meta.kinds import BOOLEAN, BYTE, CHAR, FLOAT, INT, SHORT, JavaKind
from graal_py_hsail.devices.arrays import ResidentArray
from graal_py_hsail.devices.interface import address_of

DTYPES: dict[JavaKind, np.dtype[Any]] = {
    kind: np.dtype(name)
    for kind, name in zip(JavaKind, ("?", "i1", "u2", "i2", "i4", "i8", "f4", "f8"), strict=False)
}
KINDS = {dtype: kind for kind, dtype in DTYPES.items()}
_SAME_BITS: dict[JavaKind, np.dtype[Any]] = {BYTE: np.dtype(np.uint8), SHORT: np.dtype(np.float16)}


def describe(value: object) -> str:
    if hasattr(value, "dtype") and (shape := getattr(value, "shape", ())):
        return f"a {len(shape)}-D array of {value.dtype}"
    if isinstance(value, np.ndarray):
        return f"a 0-D array of {value.dtype}"
    name = type(value).__name__
    return "None" if value is None else f"{'an' if name[0] in 'aeioAEIO' else 'a'} {name}"


def to_primitive(value: object, kind: JavaKind, name: str) -> int:
    """Return a scalar's value as the compiler holds it. `name` says which argument this is."""
    if type(value) is int and kind.is_integer and kind.min <= value <= kind.max:
        return value
    if type(value) is float and kind.is_float:
        return to_bits(kind, value)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if kind is CHAR and isinstance(value, str) and len(value) == 1:
        value = ord(value)
    if isinstance(value, bool | np.bool_):
        if kind is BOOLEAN:
            return int(value)
    elif isinstance(value, int | np.integer) and not isinstance(value, np.timedelta64):
        if kind.is_float:
            return integer_to_bits(kind, int(value))
        if not kind.min <= int(value) <= kind.max:
            raise ValueError(
                f"{name} does not fit a Java {kind}, which is {kind.min} to {kind.max}"
            )
        return int(value)
    elif isinstance(value, np.float32) and kind is FLOAT:
        return int(value.view(np.uint32))
    elif isinstance(value, float | np.floating) and kind.is_float:
        return to_bits(kind, float(value))
    raise TypeError(f"{name} is a Java {kind}, and cannot take {describe(value)}")


def from_primitive(value: int, kind: JavaKind) -> bool | int | float:
    return to_float(kind, value) if kind.is_float else bool(value) if kind is BOOLEAN else value


def as_vector(value: Any, kind: JavaKind) -> Any:
    """Return a view that can stand for a Java array of a kind, or else the value as it is.

    That is one with the same bits of a contiguous array of any shape, and of the types that Java
    lacks: `uint8` or a bytearray for bytes, and `float16` for shorts.
    """
    if isinstance(value, bytearray) and kind is BYTE:
        value = np.frombuffer(value, np.uint8)
    if not isinstance(value, np.ndarray | ResidentArray):
        return value
    dtype = DTYPES[kind]
    if value.dtype not in (dtype, _SAME_BITS.get(kind, dtype)) or not value.shape:
        return value
    if isinstance(value, ResidentArray):
        return replace(value, shape=(math.prod(value.shape),), dtype=dtype)
    if value.ndim > 1 and value.flags.c_contiguous:
        value = value.reshape(-1)
    return value.view(dtype) if value.ndim == 1 and value.dtype != dtype else value


def check_array(array: Any, kind: JavaKind, dimensions: int, name: str) -> None:
    """Raise an error unless an array can stand for a Java array.

    `array` is anything with a shape and a NumPy dtype.
    """
    if array.dtype != DTYPES[kind] or len(array.shape) != dimensions:
        may_pack = dimensions == 1 and array.dtype == DTYPES[kind] and array.shape
        raise TypeError(
            f"{name} is a Java {kind}{'[]' * dimensions}, so it needs a {dimensions}-D array of "
            f"{DTYPES[kind]}{' or a contiguous one' * bool(may_pack)}, not {describe(array)}"
        )
    if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):  # `ma` loads slowly.
        raise TypeError(f"{name} is a masked array, whose mask a kernel would ignore")
    if max(array.shape) > INT.max:
        raise ValueError(f"{name} has more elements than a Java array can hold")


def is_sequence(value: object) -> TypeGuard[Sequence[object]]:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def in_java(array: NDArray[Any]) -> NDArray[Any]:
    """Return an array's elements as Java holds them. NumPy's True may be any byte but 0."""
    if array.dtype == DTYPES[BOOLEAN]:
        return np.not_equal(array.view(np.uint8), 0)
    return array


def array_identity(array: NDArray[Any]) -> object:
    """Return a key that is equal for views of the same elements, which are one Java array.

    Python's own identity would not do, since `matrix[0]` is a new object each time.
    """
    if not array.size:
        return id(array)
    return address_of(array), array.shape, array.strides if array.size > 1 else (), array.dtype
