"""Says where things lie in memory, for the compiler, the host and the Java runtime alike."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar

from graal_py.meta.kinds import OBJECT, JavaKind
from graal_py.rounding import align

GIB = 1 << 30


@dataclass(frozen=True)
class OopEncoding:
    """In memory, a reference to the object at `offset` in the heap is `(origin + offset) >> shift`.

    Without a base, the heap must really lie at `origin`. With one it may lie anywhere, and the
    code adds the difference. Null is always 0.
    """

    compressed: bool
    shift: int
    origin: int
    has_base: bool
    max_heap_size: int

    @property
    def based(self) -> OopEncoding:
        """The encoding with the same bits in memory, for a heap that cannot lie at `origin`."""
        return replace(self, has_base=True)


# The origins set the top bit of each reference, so that a wrong sign extension cannot hide.
OOP_ENCODINGS = {
    "off": OopEncoding(False, 0, 1024 * GIB, False, 1024 * GIB),
    "unscaled": OopEncoding(True, 0, 2 * GIB, False, 2 * GIB),
    "zero-based": OopEncoding(True, 3, 16 * GIB, False, 16 * GIB),
    "based-unscaled": OopEncoding(True, 0, 0, True, 4 * GIB),
    "based": OopEncoding(True, 3, 0, True, 32 * GIB),
}


@dataclass(frozen=True)
class HotSpotVMConfig:
    """Describes how objects lie in memory. A live JVM gives its own values.

    The defaults are HotSpot's on a 64-bit machine, with compressed class pointers.
    """

    oops: OopEncoding
    jdk_version: int

    hash_shift: int = 8  # Of the identity hash in the mark word.
    hub_offset: int = 8
    hub_shift: int = 0  # Within the int at that offset, which compact headers share with the mark.
    header_size: int = 12
    array_length_offset: int = 12
    array_base_offset: int = 16  # Where an array's header ends; see `elements_offset`.
    object_alignment: int = 8
    card_shift: int = 9

    mark_offset: ClassVar = 0
    unlocked_mark: ClassVar = 1
    dirty_card: ClassVar = 0
    clean_card: ClassVar = 0xFF

    def size_of(self, kind: JavaKind) -> int:
        """Return how many bytes a value takes in a field or an array."""
        return 4 if kind is OBJECT and self.oops.compressed else kind.size

    def elements_offset(self, kind: JavaKind) -> int:
        """Return where an array's first element lies."""
        return align(self.array_base_offset, self.size_of(kind))

    def array_size(self, kind: JavaKind, length: int) -> int:
        end = self.elements_offset(kind) + length * self.size_of(kind)
        return align(end, self.object_alignment)


class HeapHeader:
    """Names the longs at the heap's start, which no object occupies since offset 0 is null.

    The first 16 bytes stay zero, so that the heap's base reads as an object with no class.
    """

    LIMIT = 16  # Where the heap ends.
    ADMISSION_LIMIT = 24  # Once the top is past this, work-items wait for a collection.
    CARD_TABLE = 32  # The card of an address is the byte at this plus `address >> card_shift`.
    OLD_TOP = 40  # The objects below this were made before the dispatch. It may be too low.
    HASH_COUNTER = 64
    TOP = 128  # Everything from here to the limit is free, and zero.
    SIZE = 256


class WorkItemRecord:
    """Says how a work-item failed.

    The first three longs hold a 32-bit value below a rank, which is the largest int minus the
    work-item's index, and are written by atomic maximum. So the launch's one record ends up
    describing the lowest failing work-item. A kernel that needs the other words is launched in
    batches, with a record for each work-item as well.
    """

    SITE = 0  # 0 while all is well.
    FIRST_ARGUMENT = 8
    SECOND_ARGUMENT = 16
    SHARED_SIZE = 24
    EXCEPTION = 24  # The offset in the heap of the object thrown.
    DEPTH = 32  # How many calls were in progress at the site.
    CALL_SITES = 40  # An int for each call in progress, outermost first.
