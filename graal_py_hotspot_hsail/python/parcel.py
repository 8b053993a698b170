"""Takes the small NumPy arrays of a repeated launch to a card in one copy, and back in another."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from graal_py.rounding import align
from graal_py_hotspot_hsail.compiler.signature import Slot
from graal_py_hotspot_hsail.launch.binder import Binder
from graal_py_hotspot_hsail.python.arguments import bind_as_they_lie
from graal_py_hsail.devices.interface import Device, locate_on_host

_MAX_SIZE = 128 << 10  # Beyond this, copying bytes costs more than calling the driver.
_SPACING = 256  # Arrays that travel alone are aligned so.


class Parcel:
    """Has room in one buffer for arrays of the lengths that it was made for."""

    def __init__(self, binder: Binder, arrays: list[Any], starts: list[int], device: Device):
        self._binder = binder
        self.buffer = device.map("the arrays", np.zeros(starts[-1], np.uint8))
        self._places = [
            (
                parameter,
                self.buffer.address + start,
                self.buffer.host[start:][: a.nbytes].view(a.dtype),
            )
            for (parameter, _), a, start in zip(binder.arrays, arrays, starts, strict=False)
        ]
        self._results = [
            (parameter.position, view)
            for parameter, _, view in self._places
            if parameter.position in binder.written
        ]
        self.bytes_copied = sum(a.nbytes for a in (*arrays, *(view for _, view in self._results)))

    def pack(self, values: Sequence[Any], bits: dict[Slot, int]) -> bool:
        """Bind a launch's arguments to copies in the buffer, unless they do not fit it."""
        if not bind_as_they_lie(self._binder, values, bits, locate_on_host):
            return False
        for (position, _, _, slot), address, view in self._places:
            if len(values[position]) != len(view):
                return False
            view[:], bits[slot] = values[position], address
        return True

    def unpack(self, values: Sequence[Any]) -> None:
        for position, view in self._results:
            values[position][:] = view


def parcel_for(binder: Binder, values: Sequence[Any], device: Device) -> Parcel | None:
    """Return a parcel for arguments like these, if their arrays are all plain and small."""
    if not bind_as_they_lie(binder, values, {}, locate_on_host):
        return None
    arrays = [values[parameter.position] for parameter, _ in binder.arrays]
    starts = [0, *accumulate(align(array.nbytes, _SPACING) for array in arrays)]
    return Parcel(binder, arrays, starts, device) if starts[-1] <= _MAX_SIZE else None
