"""What a launch must pass to a compiled kernel."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum

from graal_py.meta.kinds import JavaKind


class Hidden(IntEnum):
    """The indices in `Graph.parameters` of what Java does not declare. Its own are from 0 up."""

    HEAP = -1  # The heap's address.
    RECORD = -2  # For a kernel, the launch's WorkItemRecord; for a function, the work-item's.
    DEPTH = -3
    # A batched kernel has these three.
    FIRST_ID = -4  # The id of the batch's first work-item.
    RECORDS = -5  # A record for each work-item of the batch.
    STARTED = -6  # A byte for each, set when it starts. It starts only if that is 0.


LENGTH = 1000  # Added to an array parameter's index, it gives that of its length.


@dataclass
class Signature:
    """`parameters` has the index of each kernarg, in order."""

    parameters: list[int] = field(default_factory=list)
    integers: list[int] = field(default_factory=list)  # The ints and longs that the code uses.
    # Arrays that travel as address and length and are not in the heap, by index.
    flat_arrays: dict[int, JavaKind] = field(default_factory=dict)
    written_arrays: set[int] = field(default_factory=set)  # Those of them that may be stored to.
    # A kernel is batched if it needs a record for each work-item; this is then that record's size.
    record_size: int = 0
    grid_size: int | None = None  # If it is fixed. Tiling makes it less than the launch's count.
    call_depth: int = 0
    allocates: bool = False
    allocates_only_to_throw: bool = False  # Then a work-item needs little, and most need nothing.
    writes_heap: bool = True
    locked_at: str | None = None  # Where a lock is taken that makes work-items run one at a time.
