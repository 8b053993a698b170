"""A grid holds the work-items of a dispatch, in one to three dimensions."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from math import prod

from graal_py.errors import DeviceError

Extent = tuple[int, ...]  # A length in each dimension.

MAX_RANK = 3
_MAX_COUNT = (1 << 32) - 1


@dataclass(frozen=True, slots=True)
class Grid:
    """Gives the size of a grid, and that of its work-groups. Dimension 0 varies fastest.

    Without a `group`, the kernel's own applies, or else the device chooses. A group need not divide
    the grid: the last ones in each dimension are then partial.
    """

    size: Extent
    group: Extent | None = None
    count: int = field(init=False, repr=False, compare=False)  # Of all the work-items.

    def __post_init__(self) -> None:
        size, group = self.size, self.group
        if not 1 <= len(size) <= MAX_RANK:
            raise ValueError(f"a grid has 1 to {MAX_RANK} dimensions, not {len(size)}")
        if group is not None and len(group) != len(size):
            raise ValueError(f"a grid of {len(size)} dimensions cannot have groups of {len(group)}")
        if group and min(group) < 1:
            raise DeviceError(f"a work-group cannot have {format_extent(group)} work-items")
        if min(size) < 0 or max(prod(size), *size) > _MAX_COUNT:
            raise DeviceError(f"a grid cannot have {format_extent(size)} work-items")
        object.__setattr__(self, "count", prod(size))

    def fitting_group(self, most: int) -> Extent:
        """Choose a group of at most so many work-items, which have consecutive flattened ids."""
        if len(self.size) == 1:
            return (most,)
        group = []
        for length in self.size:
            group.append(max(min(length, most), 1))
            most //= group[-1]
        return tuple(group)

    def count_places(self, group: Extent) -> int:
        """Count the numbers that it takes to number the work-items group by group.

        Each group has as many places as a full one, and a partial group leaves some of them empty.
        In one dimension those come last and are not counted, so a place is simply an id.
        """
        if len(group) == 1:
            return self.count
        return prod(-(-size // step) * step for size, step in zip(self.size, group, strict=True))


@lru_cache(maxsize=256)
def line(count: int, group: int | None = None) -> Grid:
    """Give a grid of one dimension. A launch mostly repeats a recent size, so they are kept."""
    return Grid((count,), None if group is None else (group,))


def format_extent(extent: Extent) -> str:
    return "x".join(map(str, extent))
