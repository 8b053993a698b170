"""Finds arrays that overlap. Java's are the same or disjoint, but NumPy's may be neither."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graal_py_hsail.devices.arrays import ResidentArray
from graal_py_hsail.devices.interface import address_of


class ArraySpan(NamedTuple):
    """Describes an array's memory, on the host or on a GPU: the two have no address in common."""

    start: int
    stop: int
    step: int
    width: int
    written: bool
    name: str

    @classmethod
    def of(cls, array: NDArray[Any] | ResidentArray, written: bool, name: str) -> ArraySpan:
        """Return the span of a NumPy vector, or of any array that lies on a device."""
        if isinstance(array, ResidentArray):
            start = array.address if array.nbytes else 0
            return cls(start, start + array.nbytes, 1, 1, written, name)
        first, (stride,), width = address_of(array), array.strides, array.itemsize
        last = first + (len(array) - 1) * stride
        start, stop = (min(first, last), max(first, last) + width) if len(array) else (0, 0)
        return cls(start, stop, abs(stride) or width, width, written, name)


def is_writable(array: NDArray[Any]) -> bool:
    """Tell whether a vector's elements can each be set. Those of a broadcast one are all one."""
    return array.flags.writeable and (len(array) < 2 or abs(array.strides[0]) >= array.itemsize)


def find_overlap(spans: Iterable[ArraySpan]) -> ValueError | None:
    """Return the error for two arrays that share a byte, if one of them is written."""
    for cluster in _clusters(spans):
        if len(cluster) > 1 and any(f.written for f in cluster) and (pair := _collide(cluster)):
            first, second = sorted(span.name for span in pair)
            return ValueError(
                f"{first} and {second} overlap without being the same array, which Java's arrays "
                "cannot; pass a copy of one"
            )
    return None


def _clusters(spans: Iterable[ArraySpan]) -> Iterator[list[ArraySpan]]:
    """Yield each group of spans whose bounds overlap in a chain."""
    cluster: list[ArraySpan] = []
    stop = 0
    for span in sorted(spans):
        if span.start >= stop:
            yield cluster
            cluster = []
        cluster.append(span)
        stop = max(stop, span.stop)
    yield cluster


def _collide(cluster: list[ArraySpan]) -> tuple[ArraySpan, ArraySpan] | None:
    """Find two that share a byte, on a map: a matrix has too many rows to compare in pairs."""
    origin = cluster[0].start
    painted = np.zeros(max(span.stop for span in cluster) - origin, np.uint8)

    def elements(f: ArraySpan) -> NDArray[Any]:
        length = (f.stop - f.width - f.start) // f.step + 1
        return np.ndarray(length, f"i{f.width}", painted.data, f.start - origin, (f.step,))

    for span in sorted(cluster, key=lambda span: not span.written):
        if elements(span).any():
            painted[:], elements(span)[:] = 0, -1
            others = (other for other in cluster if other is not span and other.written)
            return span, next(other for other in others if elements(other).any())
        if span.written:
            elements(span)[:] = -1
    return None
