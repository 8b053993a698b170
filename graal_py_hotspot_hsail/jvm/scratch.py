"""Memory for the arrays and snapshots of one launch."""

from __future__ import annotations

import numpy as np

from graal_py.rounding import align
from graal_py_hotspot_hsail.memory.heap import DATA_ALIGNMENT
from graal_py_hsail.devices.interface import Bytes, address_of


class Scratch:
    """It is kept for the next launch, since fresh pages cost more than the copy into them."""

    def __init__(self) -> None:
        self._block: Bytes = np.empty(0, np.uint8)
        self._used = 0

    def take(self, size: int) -> tuple[Bytes, int]:
        """Bytes and their address, which no other has. The bytes keep it valid."""
        room = align(size + 1, DATA_ALIGNMENT)
        if self._used + room > len(self._block):
            block = np.empty(2 * (self._used + room) + DATA_ALIGNMENT, np.uint8)
            self._block = block[-address_of(block) % DATA_ALIGNMENT :]
        start, self._used = self._used, self._used + room
        return self._block[start : start + size], address_of(self._block) + start

    def reset(self) -> None:
        self._used = 0
