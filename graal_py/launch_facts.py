"""A launch tells the compiler these facts when it asks for code of its own."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from graal_py.tiles import TileLimits

ALIGNMENT = 16  # Of the widest access that a device makes in one piece.


@dataclass(frozen=True)
class LaunchFacts:
    """Holds what is known about a launch, for a compilation that serves only such launches.

    Parameters go by their indices. `distinct` and `aligned` are about arrays that travel by
    address. The last two facts have three dimensions, and go only to a kernel that can see them.
    """

    work_items: int | None = None
    values: Mapping[int, int] = field(default_factory=dict)
    arrays: Mapping[int, int | None] = field(default_factory=dict)  # Not null; maybe the length.
    tiles: TileLimits = field(default_factory=TileLimits)
    distinct: bool = False  # No array is passed twice.
    aligned: bool = False
    range_size: tuple[int, ...] | None = None
    group_size: tuple[int, ...] | None = None
