"""Copies a matrix into the heap in one piece, since a row at a time takes tens of microseconds."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from graal_py.meta.types import JavaType
from graal_py.rounding import align
from graal_py_hotspot_hsail.launch.overlaps import ArraySpan
from graal_py_hotspot_hsail.memory.heap import ALIGNED_FROM, DATA_ALIGNMENT, HotSpotHeap
from graal_py_hotspot_hsail.python.array_copies import copy_changes, elements
from graal_py_hotspot_hsail.python.conversions import in_java
from graal_py_hsail.devices.interface import address_of


def is_solid_matrix(value: object) -> bool:
    if not isinstance(value, np.ndarray) or value.dtype == object:
        return False
    return value.ndim == 2 and value.size > 0 and value.flags.forc


class MatrixCopy:
    """Holds the copy of a matrix in the heap.

    Its rows are not known by their identities, so nothing else may share the matrix's memory.
    """

    def __init__(self, heap: HotSpotHeap, matrix: NDArray[Any], type: JavaType, name: str) -> None:
        """Makes the rows, and the array of them at `handle`."""
        assert type.component is not None
        self._heap, self.matrix, self._name = heap, matrix, name
        (count, length), config = matrix.shape, heap.config
        self.handle = heap.new_array(type, count)
        first = heap.new_array(type.component, length)
        size = heap.size_of(first)
        step = align(size, DATA_ALIGNMENT) if size >= ALIGNED_FROM else size
        self.rows = range(first, first + count * step, step)
        heap.make_room(self.rows.stop - heap.top)
        heap.top = self.rows.stop
        heap.starts.extend(self.rows[1:])
        headers = self._view(0, config.array_base_offset, np.dtype(np.uint8))
        headers[1:] = headers[0]
        self._data()[...] = in_java(matrix)
        handles = np.arange(first, self.rows.stop, step)
        elements(heap, self.handle)[...] = handles + config.oops.origin >> config.oops.shift

    def _view(self, offset: int, length: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        shape, strides = (len(self.rows), length), (self.rows.step, dtype.itemsize)
        return np.ndarray(shape, dtype, self._heap.memory, self.rows.start + offset, strides)

    def _data(self) -> NDArray[Any]:
        offset = self._heap.config.array_base_offset
        return self._view(offset, self.matrix.shape[1], self.matrix.dtype)

    @property
    def span(self) -> ArraySpan:
        start = address_of(self.matrix)
        return ArraySpan(start, start + self.matrix.nbytes, 1, 1, True, self._name)

    def copy_out(self, problems: list[str]) -> int:
        writable = self.matrix.flags.writeable
        return copy_changes(self._data(), self.matrix, writable, self._name, problems)
