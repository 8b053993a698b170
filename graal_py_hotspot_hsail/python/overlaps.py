"""Java's arrays are the same or disjoint, and NumPy's views may be neither."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graal_py_hsail.devices.interface import address_of


class Footprint(NamedTuple):
    """The memory of an array, on the host or on a GPU: the two have no address in common."""

    start: int
    stop: int
    step: int
    width: int
    written: bool
    name: str

    @classmethod
    def of(cls, array: NDArray[Any], written: bool, name: str) -> Footprint:
        """Of a one-dimensional array."""
        first, (stride,), width = address_of(array), array.strides, array.itemsize
        last = first + (len(array) - 1) * stride
        start, stop = (min(first, last), max(first, last) + width) if len(array) else (0, 0)
        return cls(start, stop, abs(stride) or width, width, written, name)


def find_overlap(footprints: Iterable[Footprint]) -> ValueError | None:
    """The error for two arrays that share a byte, if one of them is written."""
    for cluster in _clusters(footprints):
        if len(cluster) > 1 and any(f.written for f in cluster) and (pair := _collide(cluster)):
            first, second = sorted(footprint.name for footprint in pair)
            return ValueError(
                f"{first} and {second} overlap without being the same array, which Java's arrays "
                "cannot; pass a copy of one"
            )
    return None


def _clusters(footprints: Iterable[Footprint]) -> Iterator[list[Footprint]]:
    """Those whose bounds overlap, in a chain."""
    cluster: list[Footprint] = []
    stop = 0
    for footprint in sorted(footprints):
        if footprint.start >= stop:
            yield cluster
            cluster = []
        cluster.append(footprint)
        stop = max(stop, footprint.stop)
    yield cluster


def _collide(cluster: list[Footprint]) -> tuple[Footprint, Footprint] | None:
    """Paints a map of the bytes: the rows of a transposed matrix are too many to compare pairs."""
    origin = cluster[0].start
    painted = np.zeros(max(footprint.stop for footprint in cluster) - origin, np.uint8)

    def elements(f: Footprint) -> NDArray[Any]:
        length = (f.stop - f.width - f.start) // f.step + 1
        return np.ndarray(length, f"i{f.width}", painted.data, f.start - origin, (f.step,))

    for footprint in sorted(cluster, key=lambda footprint: not footprint.written):
        if elements(footprint).any():
            painted[:], elements(footprint)[:] = 0, -1
            others = (other for other in cluster if other is not footprint and other.written)
            return footprint, next(other for other in others if elements(other).any())
        if footprint.written:
            elements(footprint)[:] = -1
    return None
