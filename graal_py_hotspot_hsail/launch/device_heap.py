"""Lets a device see a kernel's heap and its card table during one launch."""

from __future__ import annotations

import mmap

import numpy as np

from graal_py.meta.kinds import LONG
from graal_py.rounding import align
from graal_py_hotspot_hsail.compiler.signature import Signature
from graal_py_hotspot_hsail.memory.collector import collect
from graal_py_hotspot_hsail.memory.config import HeapHeader
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap
from graal_py_hsail.devices.interface import Device

# Collecting sooner than the heap demands keeps new objects in the caches, and the process small.
_MAX_NURSERY = 64 << 20


class DeviceHeap:
    """Maps a heap for a launch, and collects its garbage between batches.

    The host's copy is stale from the first dispatch until `finish`.
    """

    def __init__(self, heap: HotSpotHeap, device: Device, signature: Signature) -> None:
        self.host = heap
        self._is_written = signature.writes_heap
        config = heap.config
        size = align(heap.limit if signature.allocates else heap.top, mmap.PAGESIZE)
        heap.reserve(size)
        memory = np.frombuffer(heap.memory, np.uint8, size)
        placed = None
        if not config.oops.has_base:
            placed = device.map_at("the heap", memory, config.oops.origin)
        self.needs_base = not config.oops.has_base and placed is None
        self.buffer = placed or device.map("the heap", memory)
        # Cards are counted from address 0, so the heap may start in the middle of one.
        self._skew = self.buffer.address % (1 << config.card_shift)
        table = np.empty((size >> config.card_shift) + 2, np.uint8)
        self.cards = device.map("the card table", table)
        self.bytes_copied = self.collections = 0
        biased = self.cards.address - (self.buffer.address >> config.card_shift)
        heap.write(LONG, HeapHeader.CARD_TABLE, biased)
        heap.write(LONG, HeapHeader.LIMIT, heap.limit)
        self.start = heap.top  # What lies above was allocated by this launch,
        self._old_top = heap.top  # and since the last collection.
        self._live_top = heap.top  # After the last collection of all that this launch allocated.
        self._resume(0, len(self.buffer.host))

    @property
    def free(self) -> int:
        """Count the bytes that were free after the last collection."""
        return self.host.limit - self._old_top

    @property
    def is_crowded(self) -> bool:
        """Tell whether the heap was too full to start more work-items at the last `read_top`."""
        return self.host.top > self.host.read(LONG, HeapHeader.ADMISSION_LIMIT)

    def read_top(self) -> int:
        self.buffer.pull(0, HeapHeader.SIZE)
        self.host.top = min(self.host.top, self.host.limit)  # Failed allocations move it too.
        return self.host.top

    def collect(self, root: int) -> int:
        """Collect garbage between batches. Keep `root` unless it is null, and say where it went."""
        heap, top, cards = self.host, self.read_top(), self._dirty_cards()
        self.collections += 1
        if not cards and root < self._old_top:
            self._drop_new_objects(top)
            self._resume(heap.top, heap.top)
            return root
        self._pull(top, cards)
        if self._old_top - self._live_top < self.free:
            moved = collect(heap, self._old_top, cards, [root])
        else:  # Earlier survivors may have died since.
            moved = collect(heap, self.start, heap.dirty_cards, [root])
            self._live_top = heap.top
        self._resume(0, top)
        return moved.get(root, root)

    def finish(self, root: int) -> None:
        """Bring the host's copy up to date."""
        if not self._is_written:
            return
        top, cards = self.read_top(), self._dirty_cards()
        if not cards and root < self._old_top:
            self._drop_new_objects(top)
        self._pull(self.host.top, cards)

    def abandon(self) -> None:
        """Make the heap safe to collect after Ctrl-C or a fault.

        Either may have come between a store and its card's mark.
        """
        heap = self.host
        heap.top = min(heap.top, heap.limit)
        heap.dirty_cards.update(range((heap.top >> heap.config.card_shift) + 1))

    def _drop_new_objects(self, top: int) -> None:
        """Free the new objects without reading them, since with no card dirty they are all dead."""
        self.buffer.clear(self._old_top, top)
        self.host.top = self._old_top

    def _pull(self, top: int, cards: set[int]) -> None:
        self.bytes_copied += self.buffer.pull(HeapHeader.SIZE, top)
        self.host.dirty_cards |= cards

    def _resume(self, changed_from: int, zero_up_to: int) -> None:
        """Make the host's objects the old ones, and let the device see them."""
        heap, buffer = self.host, self.buffer
        top = self._old_top = heap.top
        heap.write(LONG, HeapHeader.OLD_TOP, top)
        heap.write(LONG, HeapHeader.ADMISSION_LIMIT, top + min(self.free // 4, _MAX_NURSERY))
        self.cards.host[: self._cards_in_use] = heap.config.clean_card
        self.cards.push(0, self._cards_in_use)
        copied = buffer.push(0, HeapHeader.SIZE) if changed_from else 0
        copied += buffer.push(changed_from, top)
        if copied:  # The host's free memory is zero already.
            buffer.clear(top, zero_up_to)
        self.bytes_copied += copied

    @property
    def _cards_in_use(self) -> int:
        return (self._old_top + self._skew >> self.host.config.card_shift) + 1

    def _dirty_cards(self) -> set[int]:
        """Return the dirty cards of the old objects, counted from the heap's start."""
        self.cards.pull(0, self._cards_in_use)
        table = self.cards.host[: self._cards_in_use]
        dirty = set(np.flatnonzero(table == self.host.config.dirty_card).tolist())
        return dirty | {card - 1 for card in dirty if card and self._skew}
