"""Represents what a register holds for a set of lanes.

A value is an array with an element for each lane, a NumPy scalar if it is the same for all of them,
or a Patchwork. Values are never changed in place, so copying one is free. Registers have no types:
a value keeps the dtype that made it, and is reinterpreted when it is read as another.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from graal_py_hsail.asm.instructions import Type
from graal_py_hsail.devices.simulator.faults import Fault, first_lane

Value: TypeAlias = Any  # NumPy's own annotations cannot follow a dtype that is chosen at run time.
DType: TypeAlias = np.dtype[Any]
Indices: TypeAlias = NDArray[np.intp]

UNSIGNED: dict[int, DType] = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}


def dtype_of(type: Type) -> DType:
    if type is Type.B1:
        return np.dtype(bool)
    return np.dtype(f"{'f' if type.is_float else 'i' if type.is_signed else 'u'}{type.size}")


def constant(bits: int, type: Type) -> Value:
    return np.frombuffer(bits.to_bytes(8, "little"), dtype_of(type))[0]


def widen(value: Value) -> Value:
    """Extend an 8- or 16-bit integer according to its sign, as a register holds it."""
    return np.int32(value)


def of_lane(value: Value, lane: int) -> Value:
    return value[lane] if value.ndim else value


@dataclass(frozen=True, eq=False, slots=True)
class Patchwork:
    """Holds a row of bytes for each lane, some of them unset or too many to be a number.

    It has no dtype, so the test that every read makes of its operand's dtype finds unset registers
    too, at no further cost.
    """

    data: NDArray[np.uint8]
    is_set: NDArray[np.bool_]

    dtype: ClassVar[None] = None
    ndim: ClassVar[int] = 2

    @staticmethod
    def of(value: Value, count: int, size: int) -> Patchwork:
        """Return a copy of any value, for the caller to change."""
        if value is UNSET:
            return Patchwork(np.zeros((count, size), np.uint8), np.zeros((count, size), bool))
        if isinstance(value, Patchwork):
            return Patchwork(value.data.copy(), value.is_set.copy())
        data = np.full(count, value).view(np.uint8).reshape(count, size)
        return Patchwork(data, np.ones((count, size), bool))

    @property
    def itemsize(self) -> int:
        return int(self.data.shape[1])

    def simplified(self) -> Value:
        if self.itemsize not in UNSIGNED or not self.is_set.all():
            return self
        numbers = self.data.view(UNSIGNED[self.itemsize])[:, 0]
        return numbers if len(numbers) > 1 else numbers[0]

    def __getitem__(self, lanes: Indices | int) -> Value:
        if self is UNSET:
            return self
        rows = np.atleast_1d(lanes)
        return Patchwork(self.data[rows], self.is_set[rows]).simplified()

    def fault(self, name: str) -> Fault:
        return Fault(f"read of {name}, which is not set", first_lane(~self.is_set.all(axis=1)))


UNSET = Patchwork(np.zeros((1, 0), np.uint8), np.zeros((1, 0), bool))


def reinterpret(value: Value, dtype: DType, name: str) -> Value:
    if value.dtype is None:
        raise value.fault(name)
    return value.view(dtype)


def interleave(values: Sequence[Value], places: Sequence[Indices], count: int) -> Value:
    """Join the values of disjoint sets of lanes into one, given each set's places."""
    first, dtype = values[0], values[0].dtype
    if (first is UNSET or not first.ndim) and all(_same(first, value) for value in values):
        return first
    merged = np.empty(count, dtype)
    for value, place in zip(values, places, strict=True):
        if value.dtype is None:
            return _interleave_bytes(values, places, count)
        merged[place] = value if value.dtype is dtype else value.view(dtype)
    return merged


def _same(first: Value, other: Value) -> bool:
    """Tell whether two values are one. Scalars go by their bits, since 0.0 equals -0.0."""
    return other is first or (
        first.ndim == other.ndim == 0 and bytes(other.data) == bytes(first.data)
    )


def _interleave_bytes(values: Sequence[Value], places: Sequence[Indices], count: int) -> Patchwork:
    whole = Patchwork.of(UNSET, count, max(value.itemsize for value in values))
    for value, place in zip(values, places, strict=True):
        part = Patchwork.of(value, len(place), whole.itemsize)
        whole.data[place], whole.is_set[place] = part.data, part.is_set
    return whole
