"""Finds where work-items lie in the grid, from the places by which the simulator knows them."""

from __future__ import annotations

from math import prod

import numpy as np

from graal_py_hsail.asm.instructions import WAVESIZE
from graal_py_hsail.devices.grid import MAX_RANK, Extent, Grid
from graal_py_hsail.devices.simulator.contents import Indices, Value

_DIMENSIONS = range(MAX_RANK)


class Positions:
    """Gives the geometry of a dispatch. Places go group by group, as `Grid.count_places` says."""

    def __init__(self, grid: Grid, group: Extent) -> None:
        self.rank = len(grid.size)
        self.place_count = grid.count_places(group)
        unused = (1,) * (MAX_RANK - self.rank)
        self.size, self.group = grid.size + unused, group + unused
        self.group_counts = tuple(-(-self.size[d] // self.group[d]) for d in _DIMENSIONS)
        self.group_volume = prod(group)
        self._last = max((d for d in _DIMENSIONS if self.size[d] > 1), default=0)

    def taken(self, span: range) -> Indices:
        """List the places in a range that hold a work-item."""
        places = np.arange(span.start, span.stop)
        for d in _DIMENSIONS if self.rank > 1 else ():
            places = places[self.absolute_id(places, d) < self.size[d]]
        return places

    def group_id(self, places: Value, d: int) -> Value:
        """Give the groups' ids. Places past the grid go on along its last long dimension."""
        number = places // (self.group_volume * prod(self.group_counts[:d]))
        return number if d == self._last else number % self.group_counts[d]

    def lane_id(self, places: Value) -> Value:
        return places % self.group_volume % WAVESIZE

    def local_id(self, places: Value, d: int) -> Value:
        return places // prod(self.group[:d]) % self.group[d]

    def absolute_id(self, places: Value, d: int) -> Value:
        if self.rank == 1 and d == 0:
            return places
        return self.group_id(places, d) * self.group[d] + self.local_id(places, d)

    def flat_id(self, places: Value) -> Value:
        """Give the flattened absolute ids, by which reports name work-items."""
        return sum(self.absolute_id(places, d) * prod(self.size[:d]) for d in range(self.rank))

    def current_group(self, places: Value, d: int) -> Value:
        """Give the length of each work-item's own group, which is less if that is partial."""
        return np.minimum(self.size[d] - self.group_id(places, d) * self.group[d], self.group[d])

    def current_volume(self, places: Value, rank: int = MAX_RANK) -> Value:
        """Multiply the lengths of each work-item's own group in the first dimensions."""
        return prod(self.current_group(places, d) for d in range(rank))

    def current_flat_id(self, places: Value) -> Value:
        return sum(self.local_id(places, d) * self.current_volume(places, d) for d in _DIMENSIONS)
