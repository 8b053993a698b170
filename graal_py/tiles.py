"""Devices describe the tiles of work-items that suit them, and the tiling phase makes those."""

from dataclasses import dataclass

SIMD_STRIP = 128  # Bytes. Sums in four vectors of 256 bits hide the latency of an addition.


@dataclass(frozen=True)
class TileLimits:
    """Gives the largest tile that suits a device, in powers of two, and how many keep it busy."""

    rows: int = 1
    columns: int = 1
    fewest: int = 1
    strip: int = 0  # The bytes of a row that one work-item can take as vectors, if it can at all.
