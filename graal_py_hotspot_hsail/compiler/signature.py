"""A signature says what a launch must pass to a compiled kernel, and what the kernel may do."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from graal_py.meta.kinds import INT, OBJECT, JavaKind


class SlotRole(Enum):
    """Says what an argument of compiled code stands for."""

    # These come from the method's declared parameters.
    SCALAR = auto()
    REFERENCE = auto()  # The address of an object in the heap, or null.
    ELEMENTS = auto()  # The address of the data of a flat array, which is not in the heap.
    LENGTH = auto()  # Of a flat array.
    # The runtime adds the others.
    HEAP = auto()  # The heap's address.
    RECORD = auto()  # For a kernel, the launch's WorkItemRecord; for a function, the work-item's.
    DEPTH = auto()  # For a function, how many calls are in progress.
    FIRST_ID = auto()  # The id of a batch's first work-item.
    ORIGIN = auto()  # A coordinate of that work-item in the range.
    RANGE_SIZE = auto()  # A size of the range, of which the batch is a part.
    RECORDS = auto()  # A record for each work-item of a batch.
    STARTED = auto()  # A byte for each, set when it starts. It starts only if that is 0.

    __hash__ = object.__hash__  # Enum's is written in Python, and each launch hashes slots.


class Slot(NamedTuple):
    """Describes one argument of compiled code. For ELEMENTS, `kind` is that of the elements."""

    role: SlotRole
    kind: JavaKind
    parameter: int | None = None  # The index of the declared parameter that it comes from.
    dimension: int = 0  # Of a coordinate or a size.


HEAP = Slot(SlotRole.HEAP, OBJECT)
RECORD = Slot(SlotRole.RECORD, OBJECT)
DEPTH = Slot(SlotRole.DEPTH, INT)
FIRST_ID = Slot(SlotRole.FIRST_ID, INT)
RECORDS = Slot(SlotRole.RECORDS, OBJECT)
STARTED = Slot(SlotRole.STARTED, OBJECT)


def length_slot(parameter: int) -> Slot:
    """Return the slot that has the length of a flat array."""
    return Slot(SlotRole.LENGTH, INT, parameter)


def range_slot(role: SlotRole, dimension: int) -> Slot:
    """Return the slot that tells a batch its ORIGIN or the RANGE_SIZE in one dimension."""
    return Slot(role, INT, None, dimension)


class GroupArray(NamedTuple):
    """Says which bytes a group array has in a variable of group memory, and where it is made."""

    variable: int
    start: int
    size: int
    element: JavaKind
    made_at: str


@dataclass
class Signature:
    """Describes a kernel to its launches. Declared parameters go by their indices."""

    slots: list[Slot] = field(default_factory=list)  # One for each kernarg, in order.
    integers: list[int] = field(default_factory=list)  # The ints and longs that the code uses.
    # The kind of the elements of each array that travels as an address and a length.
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
    uses_range: bool = False  # If not, it knows only flattened ids, and any range runs as a line.
    uses_groups: bool = False
    chooses_groups: bool = False  # Tiling needs the groups that the HSAIL requires, and no others.
    has_meetings: bool = False  # Whether the work-items of a group wait for one another.
    group_arrays: list[GroupArray] = field(default_factory=list)
    # If a group array's length is no constant, each launch needs code that is made for its groups,
    # for the values or lengths of these parameters, and perhaps for its range.
    is_sized_by_launch: bool = False
    sizing_parameters: set[int] = field(default_factory=set)
    is_sized_by_range: bool = False

    @property
    def group_memory(self) -> int:
        """Count the bytes of all the group arrays."""
        return sum(array.size for array in self.group_arrays)

    def slot_of(self, parameter: int) -> Slot:
        """Return the first slot that a declared parameter fills."""
        return next(slot for slot in self.slots if slot.parameter == parameter)
