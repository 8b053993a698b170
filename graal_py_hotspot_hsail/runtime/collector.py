"""The garbage collector. It runs on the host between launches, when no work-item holds a reference.

It is Cheney's copying collector, applied to everything above a boundary. The references from
below the boundary are found through the dirty cards, so the cost follows the survivors alone.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

import numpy as np

from graal_py.meta.kinds import OBJECT
from graal_py_hotspot_hsail.heap import HotSpotHeap
from graal_py_hotspot_hsail.layout import FieldLayout


def collect(
    heap: HotSpotHeap, boundary: int, cards: Iterable[int], roots: Iterable[int]
) -> dict[int, int]:
    """Pack the live objects above the boundary down to it, and return where each one went."""
    assert boundary >= heap.pinned
    old_top, memory = heap.top, heap.memory
    moved: dict[int, int] = {}
    survivors: list[tuple[int, int]] = []
    top = boundary

    def forward(handle: int) -> int:
        nonlocal top
        if handle not in moved:
            moved[handle] = top
            survivors.append((handle, size := size_of(heap, handle)))
            top += size
        return moved[handle]

    def update(slots: Iterable[int]) -> None:
        for slot in slots:
            if (handle := heap.read(OBJECT, slot)) >= boundary:
                heap.write(OBJECT, slot, forward(handle))

    del heap.starts[bisect_left(heap.starts, boundary) :]
    remembered = heap.dirty_cards.copy()
    for root in roots:
        if root >= boundary:
            forward(root)
    for card in sorted(cards):
        update(_slots_on_card(heap, card, boundary))
    for handle, size in survivors:  # It grows meanwhile. The slots are updated before they move.
        update(_reference_slots(heap, handle, handle, handle + size))
    memory[boundary:top] = b"".join(memory[handle : handle + size] for handle, size in survivors)
    np.frombuffer(memory, np.uint8)[top:old_top] = 0
    heap.starts.extend(moved.values())
    heap.dirty_cards = remembered
    heap.top = top
    return moved


def size_of(heap: HotSpotHeap, handle: int) -> int:
    type = heap.type_of(handle)
    if type.component:
        return heap.config.array_size(type.component.kind, heap.length_of(handle))
    return layout_of(heap, handle).size


def layout_of(heap: HotSpotHeap, handle: int) -> FieldLayout:
    """Of an object that is no array."""
    if (type := heap.type_of(handle)).name == "java/lang/Class":
        return heap.layout.mirror(heap.type_of_hub(handle))
    return heap.layout.instance(type)


def _slots_on_card(heap: HotSpotHeap, card: int, boundary: int) -> Iterator[int]:
    start = card << heap.config.card_shift
    stop = min(card + 1 << heap.config.card_shift, boundary)
    first = max(bisect_right(heap.starts, start) - 1, 0)
    for handle in heap.starts[first : bisect_left(heap.starts, stop)] if start < stop else ():
        yield from _reference_slots(heap, handle, start, stop)


def _reference_slots(heap: HotSpotHeap, handle: int, start: int, stop: int) -> Iterable[int]:
    """Those of an object that lie between two offsets."""
    type = heap.type_of(handle)
    if type.component:
        count = heap.length_of(handle) if type.component.kind is OBJECT else 0
        first, end = (handle + heap.element_offset(OBJECT, index) for index in (0, count))
        return range(max(first, start), min(end, stop), heap.config.size_of(OBJECT))
    slots = (handle + offset for offset in layout_of(heap, handle).reference_offsets)
    return [slot for slot in slots if start <= slot < stop]
