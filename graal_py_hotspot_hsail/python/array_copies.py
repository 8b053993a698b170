"""Keeps NumPy arrays in step with their copies in the heap."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graal_py.meta.heap import NULL
from graal_py.meta.kinds import OBJECT
from graal_py_hotspot_hsail.launch.overlaps import ArraySpan, is_writable
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap
from graal_py_hotspot_hsail.python.conversions import DTYPES, array_identity, in_java


def elements(heap: HotSpotHeap, handle: int) -> NDArray[Any]:
    """Return a view of an array, which is valid until the heap next grows or is collected.

    References stay encoded.
    """
    component = heap.type_of(handle).component
    assert component is not None
    kind = component.kind
    dtype = np.dtype(f"u{heap.config.size_of(kind)}") if kind is OBJECT else DTYPES[kind]
    start = handle + heap.config.array_base_offset
    return np.frombuffer(heap.memory, dtype, heap.length_of(handle), start)


def copy_changes(
    copy: NDArray[Any], original: NDArray[Any], writable: bool, name: str, problems: list[str]
) -> int:
    """Update the original if Java has changed its copy, and return how many bytes that took."""
    bits = f"u{original.itemsize}"
    if np.array_equal(in_java(original).view(bits), copy.view(bits)):
        return 0
    if not writable:
        problems.append(f"{name} is read-only, and was written to")
        return 0
    original[...] = copy
    return original.nbytes


class ArrayCopies:
    """Keeps one-dimensional arrays of primitives, by the handles of their copies."""

    def __init__(self, heap: HotSpotHeap) -> None:
        self._heap = heap
        self.arrays: dict[int, NDArray[Any]] = {}
        self.names: dict[int, str] = {}
        self._handles: dict[object, int] = {}

    def add(self, handle: int, array: NDArray[Any], name: str) -> None:
        self.arrays[handle], self.names[handle] = array, name
        self._handles[array_identity(array)] = handle

    def handle_of(self, array: NDArray[Any]) -> int:
        return self._handles.get(array_identity(array), NULL)

    def spans(self, handles: Iterable[int]) -> list[ArraySpan]:
        """Describe the memory of some arrays. Java may write to any that allows it."""
        named = ((self.arrays[handle], self.names[handle]) for handle in handles)
        return [ArraySpan.of(array, is_writable(array), name) for array, name in named]

    def copy_in(self, handles: Iterable[int]) -> int:
        """Copy arrays into the heap before Java code runs, and return the number of bytes."""
        copied = 0
        for handle in handles:
            elements(self._heap, handle)[...] = array = in_java(self.arrays[handle])
            copied += array.nbytes
        return copied

    def copy_out(self, handles: Iterable[int], problems: list[str]) -> int:
        """Copy back the arrays that Java code has changed, and return the number of bytes."""
        copied = 0
        for handle in handles:
            array, copy = self.arrays[handle], elements(self._heap, handle)
            copied += copy_changes(copy, array, is_writable(array), self.names[handle], problems)
        return copied

    def follow(self, boundary: int, moved: dict[int, int]) -> None:
        """Update the handles after a collection of all above the boundary."""
        if any(handle >= boundary for handle in self.arrays):
            arrays, names = self.arrays, self.names
            self.arrays, self.names, self._handles = {}, {}, {}
            for handle, array in arrays.items():
                if handle < boundary or handle in moved:
                    self.add(moved.get(handle, handle), array, names[handle])
