"""Holds the rules for the range of a launch: its groups, and the parts in which it can run.

`graal_py.groups.Shape` follows the same rules on a JVM.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import prod

from graal_py.errors import DeviceError
from graal_py.meta.kinds import INT
from graal_py_hotspot_hsail.compiler.signature import Signature
from graal_py_hsail.devices.grid import MAX_RANK, Grid, format_extent
from graal_py_hsail.devices.interface import Device

_MOST_BY_DEFAULT = 256


def range_grid(size: Sequence[int], group: Sequence[int] | None = None) -> Grid:
    """Return the grid for a range, or raise ValueError. Java's groups are never partial."""
    size, group = tuple(size), None if group is None else tuple(group)
    if not 1 <= len(size) <= MAX_RANK:
        raise ValueError(f"a range has 1 to {MAX_RANK} dimensions, not {len(size)}")
    if min(size) < 0 or prod(size) > INT.max:
        raise ValueError(f"a range cannot have {format_extent(size)} work-items")
    if group is not None and len(group) != len(size):
        raise ValueError(f"a group must have as many dimensions as its range, which is {len(size)}")
    if group and any(step < 1 or length % step for length, step in zip(size, group, strict=True)):
        raise ValueError(
            f"the group {format_extent(group)} does not divide the range {format_extent(size)}"
        )
    return Grid(size, group)


@lru_cache(maxsize=256)
def with_default_group(grid: Grid) -> Grid:
    """Give each dimension in turn the largest divisor of its size for which there is still room."""
    group, room = [], _MOST_BY_DEFAULT
    for length in grid.size:
        group.append(next(step for step in range(room, 0, -1) if length % step == 0))
        room //= group[-1]
    return Grid(grid.size, tuple(group))


def check_group_memory(signature: Signature, device: Device) -> None:
    """Raise DeviceError if a kernel's group arrays are more than a device has room for."""
    most = device.capabilities.max_group_memory
    if most is not None and signature.group_memory > most:
        largest = max(signature.group_arrays, key=lambda array: array.size)
        raise DeviceError(
            f"{largest.made_at}: the group arrays take {signature.group_memory} bytes, and the "
            f"{device.name} device has {most} bytes of group memory"
        )


class Slabs:
    """Cuts a grid across its last dimension that is longer than 1, into whole groups.

    The flattened ids within such a slab are consecutive, and so are those of adjacent slabs.
    """

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._axis = max((d for d, length in enumerate(grid.size) if length > 1), default=0)
        self._layer = prod(grid.size[: self._axis])
        self.size = self._layer * (grid.group[self._axis] if grid.group else 1)  # In work-items.

    def part(self, count: int) -> Grid:
        """Return the grid of some slabs that have so many work-items in all."""
        size = list(self._grid.size)
        size[self._axis] = count // self._layer
        return Grid(tuple(size), self._grid.group)

    def origin(self, first: int, dimension: int) -> int:
        """Return a coordinate of the work-item with which a slab starts."""
        return first // self._layer if dimension == self._axis else 0
