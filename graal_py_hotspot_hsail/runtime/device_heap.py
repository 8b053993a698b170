"""A kernel's heap and its card table, as a device sees them during one launch."""

from __future__ import annotations

import numpy as np

from graal_py.meta.kinds import LONG
from graal_py_hotspot_hsail.config import HeapHeader, align
from graal_py_hotspot_hsail.heap import HotSpotHeap
from graal_py_hotspot_hsail.runtime.collector import collect
from graal_py_hsail.devices.interface import Device

_PAGE = 4096
# Collecting sooner than the heap demands keeps new objects in the caches, and the process small.
_MAX_NURSERY = 64 << 20


class DeviceHeap:
    """The host's copy is stale from the first launch until `pull`."""

    def __init__(self, heap: HotSpotHeap, device: Device, allocates: bool) -> None:
        self._heap = heap
        config = heap.config
        size = align(heap.limit if allocates else heap.top, _PAGE)
        heap.reserve(size)
        memory = np.frombuffer(heap.memory, np.uint8, size)
        placed = (
            None if config.oops.has_base else device.map_at("the heap", memory, config.oops.origin)
        )
        self.needs_base = not config.oops.has_base and placed is None
        self.buffer = placed or device.map("the heap", memory)
        # Cards are counted from address 0, so the heap may start in the middle of one.
        self._skew = self.buffer.address % (1 << config.card_shift)
        table = np.full((size >> config.card_shift) + 1, config.clean_card, np.uint8)
        self.cards = device.map("the card table", table)
        biased = self.cards.address - (self.buffer.address >> config.card_shift)
        heap.write(LONG, HeapHeader.CARD_TABLE, biased)
        heap.write(LONG, HeapHeader.LIMIT, heap.limit)
        self.bytes_copied = 0
        self._old_top = heap.top  # What lies above was allocated since the last collection.
        if self._push(0):
            self.buffer.clear(heap.top, size)

    @property
    def free(self) -> int:
        """As of the last collection."""
        return self._heap.limit - self._old_top

    @property
    def is_crowded(self) -> bool:
        return self._heap.top > self._heap.read(LONG, HeapHeader.ADMISSION_LIMIT)

    def _push(self, start: int) -> int:
        heap = self._heap
        self._old_top = heap.top
        heap.write(LONG, HeapHeader.ADMISSION_LIMIT, heap.top + min(self.free // 4, _MAX_NURSERY))
        self.cards.push(0, self._cards_in_use)
        copied = self.buffer.push(0, HeapHeader.SIZE) + self.buffer.push(
            max(start, HeapHeader.SIZE), heap.top
        )
        self.bytes_copied += copied
        return copied

    @property
    def _cards_in_use(self) -> int:
        return (self._old_top + self._skew >> self._heap.config.card_shift) + 1

    def read_top(self) -> int:
        self.buffer.pull(0, HeapHeader.SIZE)
        self._heap.top = min(self._heap.top, self._heap.limit)  # Failed allocations move it too.
        return self._heap.top

    def pull(self) -> None:
        self.bytes_copied += self.buffer.pull(HeapHeader.SIZE, self.read_top())
        self._heap.dirty_cards |= self.dirty_cards()

    def dirty_cards(self) -> set[int]:
        """Those of the old objects, counted from the heap's start."""
        self.cards.pull(0, self._cards_in_use)
        table = self.cards.host[: self._cards_in_use]
        dirty = set(np.flatnonzero(table == self._heap.config.dirty_card).tolist())
        return dirty | {card - 1 for card in dirty if card and self._skew}

    def collect(self, root: int) -> int:
        """Between batches. `root` is an object to keep, or null; the result is where it went."""
        heap, boundary, top, cards = self._heap, self._old_top, self.read_top(), self.dirty_cards()
        has_survivors = bool(cards) or root >= boundary  # If not, nothing need be read.
        if has_survivors:
            self.pull()
        moved = collect(heap, boundary, cards, [root])
        self.cards.host[: (heap.top >> heap.config.card_shift) + 2] = heap.config.clean_card
        if self._push(0 if has_survivors else boundary):
            self.buffer.clear(heap.top, top)
        return moved.get(root, root)
