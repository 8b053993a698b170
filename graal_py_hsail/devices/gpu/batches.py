"""A kernel on a card runs one batch of its grid at a time, which these parameters describe."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from graal_py_hsail.devices.llvm.outline import ModuleOutline

T = TypeVar("T")

_MAX_LOCAL_PRIVATE = 4096  # The driver reserves local memory for every thread the card can hold.


class BatchParameters(NamedTuple, Generic[T]):
    """Describes a batch to a kernel, after its own parameters and before the `extents`."""

    first: T  # The first place, as `Grid.count_places` has them, and how many follow.
    length: T
    grid_size: T  # In dimension 0.
    call_depth: T
    globals: T
    overflowed: T  # A flag that a stack overflow or the host sets to end the launch; or 0.
    private: T  # If `needs_private_memory`, `private_size` bytes for each place of the batch.
    private_size: T


def extents(size: Sequence[T], group: Sequence[T]) -> list[T]:
    """List the further parameters that a grid needs if it has several dimensions."""
    return [*size[1:], *group] if len(size) > 1 else []


def needs_private_memory(outline: ModuleOutline, kernel: str) -> bool:
    """Tell whether a launch must provide it. Little, and without a stack, fits in local memory."""
    return kernel in outline.recursive or outline.stack_start > _MAX_LOCAL_PRIVATE
