"""A device describes what it can do, so that no caller needs to know which device it is."""

from __future__ import annotations

from dataclasses import dataclass

from graal_py.tiles import TileLimits

DEFAULT_BATCH_MEMORY = 256 << 20
HOST_GROUP_MEMORY = 1 << 20  # More than any GPU has, and about what a core's cache holds.


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """Holds the facts about a device that decide how a launch is prepared. Sizes are in bytes.

    Attributes:
        shares_host_memory: Kernels work in the memory that `Device.map` is given, not in a copy.
        inspects: The device honours `Dispatch.inspection`, so it can check races and trace.
        places_memory: `Device.map_at` can put memory at a chosen address, such as a low one.
        tiles: The tiles that suit it, or None if code made for one launch would be no faster.
        batch_memory: The most scratch memory that the work-items of one batch should have in all.
        max_workgroup_size: The most work-items in a group, or None if there is no limit. A kernel
            that needs many registers may have a lower one.
        max_group_memory: The most memory that a launch should let a work-group share, or None.
    """

    shares_host_memory: bool = True
    inspects: bool = False
    places_memory: bool = False
    tiles: TileLimits | None = None
    batch_memory: int = DEFAULT_BATCH_MEMORY
    max_workgroup_size: int | None = None
    max_group_memory: int | None = None
