"""The garbage collector runs on the host between launches, when no work-item holds a reference.

It is Cheney's copying collector, applied to everything above a boundary. The references from
below the boundary are found through the dirty cards, so the cost follows the survivors alone.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator

from graal_py.meta.kinds import OBJECT
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap


def collect(
    heap: HotSpotHeap,
    boundary: int,
    cards: Iterable[int],
    roots: Iterable[int],
    update_roots: Callable[[dict[int, int]], None] = lambda moved: None,
) -> dict[int, int]:
    """Pack the live objects above the boundary down to it, and return where each one went."""
    assert boundary >= heap.pinned
    moved: dict[int, int] = {}
    survivors: list[tuple[int, int]] = []
    updates: list[tuple[int, int]] = []  # A slot, where it will be, and its new reference.
    top = boundary

    def forward(handle: int) -> int:
        nonlocal top
        if handle not in moved:
            moved[handle] = top
            survivors.append((handle, size := heap.size_of(handle)))
            top += size
        return moved[handle]

    def scan(slots: Iterable[int], displacement: int) -> None:
        for slot in slots:
            if (handle := heap.read(OBJECT, slot)) >= boundary:
                updates.append((slot + displacement, forward(handle)))

    for root in roots:
        if root >= boundary:
            forward(root)
    for card in sorted(card for card in cards if card << heap.config.card_shift < boundary):
        scan(_slots_on_card(heap, card, boundary), 0)
    for handle, size in survivors:  # It grows meanwhile.
        scan(_reference_slots(heap, handle, handle, handle + size), moved[handle] - handle)
    packed = b"".join(heap.memory[handle : handle + size] for handle, size in survivors)

    heap.is_collecting = bool(survivors)  # Nothing has changed so far, and Ctrl-C did no harm.
    heap.memory[boundary:top] = packed
    for slot, handle in updates:
        heap.write(OBJECT, slot, handle)
    del heap.starts[bisect_left(heap.starts, boundary) :]
    heap.starts.extend(moved.values())
    heap.truncate(top)
    update_roots(moved)
    heap.is_collecting = False
    return moved


def reachable(heap: HotSpotHeap, roots: Iterable[int]) -> Iterator[int]:
    """Yield what some objects lead to. A class's statics count only if its mirror is a root."""
    mirrors = heap.mirrors
    pending = [*filter(None, roots)]
    seen = set(pending)
    for handle in pending:
        yield handle
        for slot in _reference_slots(heap, handle, handle, heap.top):
            if (found := heap.read(OBJECT, slot)) and found not in seen and found not in mirrors:
                seen.add(found)
                pending.append(found)


def _slots_on_card(heap: HotSpotHeap, card: int, boundary: int) -> Iterator[int]:
    start = card << heap.config.card_shift
    stop = min(card + 1 << heap.config.card_shift, boundary)
    first = max(bisect_right(heap.starts, start) - 1, 0)
    for handle in heap.starts[first : bisect_left(heap.starts, stop)]:
        yield from _reference_slots(heap, handle, start, stop)


def _reference_slots(heap: HotSpotHeap, handle: int, start: int, stop: int) -> Iterable[int]:
    """Return the offsets of an object's references that lie between two offsets."""
    if component := heap.type_of(handle).component:
        count = heap.length_of(handle) if component.kind is OBJECT else 0
        first, end = heap.element_offset(OBJECT, 0), heap.element_offset(OBJECT, count)
        step = heap.config.size_of(OBJECT)
        return range(max(handle + first, start), min(handle + end, stop), step)
    offsets = heap.layout_of(handle).reference_offsets
    return [handle + offset for offset in offsets if start <= handle + offset < stop]
