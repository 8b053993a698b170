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
    # The tiles that consecutive work-items should cover. Where they loop for different times, a
    # patch is half as wide, so that those in lockstep lie closer together.
    patch_rows: int = 1
    patch_columns: int = 1
    group_memory: int = 0  # The bytes through which a patch may share its reads.
    overlap: int = 1  # The iterations of a loop whose reads one work-item should make together.
    registers: int = 0  # The longest local array that is worth much unrolling to keep in registers.
