"""Represents a set of work-items that run together, and how such sets part and meet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graal_py_hsail.devices.simulator.batch import Batch
from graal_py_hsail.devices.simulator.contents import UNSET, Indices, Value, interleave


@dataclass(eq=False, slots=True)
class Lanes:
    """Lanes are work-items at one instruction of one activation.

    They are always in ascending order, so the lanes that return from a call line up with those that
    made it, and a check that several lanes fail reports the lowest work-item.
    """

    batch: Batch
    work_items: Indices  # Their places, which in a grid of one dimension are their ids.
    slots: list[Value]

    def select(self, chosen: Indices, live: Sequence[int]) -> Lanes:
        """Return some lanes, with their `live` slots. A lone lane gets scalars, for speed."""
        index = chosen if len(chosen) > 1 else int(chosen[0])
        slots: list[Value] = [UNSET] * len(self.slots)
        for slot in live:
            value = self.slots[slot]
            slots[slot] = value[index] if value.ndim else value
        return Lanes(self.batch, self.work_items[chosen], slots)

    def part(self, work_items: Indices) -> tuple[Lanes, Lanes]:
        """Split into the lanes of some work-items and all the others, with every slot."""
        chosen, slots = np.isin(self.work_items, work_items), range(len(self.slots))
        return self.select(chosen.nonzero()[0], slots), self.select((~chosen).nonzero()[0], slots)

    @property
    def ids(self) -> Value:
        """Give the places of the work-items, as a register would hold them."""
        return self.work_items if len(self.work_items) > 1 else self.work_items[0]


def merge(parts: Sequence[Lanes], live: Sequence[int]) -> Lanes:
    if len(parts) == 1:
        return parts[0]
    unsorted = np.concatenate([part.work_items for part in parts])
    order = unsorted.argsort(kind="stable")  # Merges runs that are sorted already.
    count = len(order)
    destinations = np.empty_like(order)
    destinations[order] = np.arange(count)
    places, start = [], 0
    for part in parts:
        places.append(destinations[start : (start := start + len(part.work_items))])
    slots: list[Value] = [UNSET] * len(parts[0].slots)
    for slot in live:
        slots[slot] = interleave([part.slots[slot] for part in parts], places, count)
    return Lanes(parts[0].batch, unsorted[order], slots)
