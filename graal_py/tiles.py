"""Devices describe the tiles of work-items that suit them, and the tiling phase makes those."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TileLimits:
    """Gives the largest tile that suits a device, in powers of two, and how many keep it busy."""

    rows: int = 1
    columns: int = 1
    fewest: int = 1
