"""Checks that whole work-groups come to each barrier, and whole wavefronts to each shuffle.

A work-item that has returned from a cold block no longer counts. That is how a kernel fails, and
the others must go on without it.
"""

from __future__ import annotations

from collections import Counter

import numpy as np

from graal_py_hsail.asm.instructions import WAVESIZE, Opcode
from graal_py_hsail.devices.simulator.contents import Indices
from graal_py_hsail.devices.simulator.faults import Fault, first_lane
from graal_py_hsail.devices.simulator.positions import Positions

_PATIENCE = 2  # Rounds. In the first the others run as far as they can, and then the parts merge.


class Meetings:
    """Knows which work-items of a batch are expected at its meetings."""

    def __init__(self, positions: Positions, places: range, is_serial: bool) -> None:
        self._positions, self._places, self._is_serial = positions, places, is_serial
        self._expected: Indices | None = None  # It is made when first needed.
        self._waits: Counter[tuple[int, int]] = Counter()  # Since a meeting was last complete.

    def excuse(self, work_items: Indices) -> None:
        """Expect some work-items no longer."""
        self._expected = np.setdiff1d(self._expected_places(), work_items, assume_unique=True)

    def _expected_places(self) -> Indices:
        if self._expected is None:
            self._expected = self._positions.taken(self._places)
        return self._expected

    def parties(self, opcode: Opcode, places: Indices) -> Indices:
        """Number the work-groups of some work-items for a barrier, and else their wavefronts."""
        volume = self._positions.group_volume
        groups: Indices = (places - self._places.start) // volume
        if opcode is Opcode.BARRIER:
            return groups
        return groups * -(-volume // WAVESIZE) + places % volume // WAVESIZE

    def _attendance(self, opcode: Opcode, work_items: Indices) -> tuple[Indices, Indices]:
        """Count for each work-item how many of its party are present, and how many should be."""
        own, everybody = (self.parties(opcode, p) for p in (work_items, self._expected_places()))
        return np.bincount(own)[own], np.bincount(everybody)[own]

    def should_wait(self, opcode: Opcode, place_in_code: int, work_items: Indices) -> bool:
        """Tell whether some work-items are missing that may yet come or fail."""
        if np.array_equal(*self._attendance(opcode, work_items)):
            return False
        self._waits[key := (place_in_code, int(work_items[0]))] += 1
        return self._waits[key] <= _PATIENCE

    def check(self, opcode: Opcode, work_items: Indices) -> None:
        """Raise Fault unless all who are expected are present."""
        present, expected = self._attendance(opcode, work_items)
        if (present == expected).all():
            self._waits.clear()
            return
        if self._is_serial:
            raise Fault(f"a serial launch cannot wait for other work-items at a {opcode}")
        lane = first_lane(present != expected)
        party = "work-group" if opcode is Opcode.BARRIER else "wavefront"
        raise Fault(
            f"divergent {opcode}: {present[lane]} of the {party}'s {expected[lane]}"
            " work-items reach it",
            lane,
        )
