"""Devices describe the tiles of work-items that suit them, and the tiling phase makes those."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TileLimits:
    """The largest tile that suits a device, in powers of two, and how many it needs to be busy."""

    rows: int = 1
    columns: int = 1
    fewest: int = 1
