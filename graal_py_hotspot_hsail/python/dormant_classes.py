"""Keeps an object of a class that cannot be compiled from spoiling launches that do not use it.

Code is compiled for all the classes that the heap has had. After a refusal, those that came since
the last good compilation are set aside as dormant. From then on each launch looks through what it
can reach, and wakes the classes that it needs.
"""

from __future__ import annotations

from collections.abc import Iterable

from graal_py.meta.types import JavaType
from graal_py_hotspot_hsail.launch.dispatcher import Version
from graal_py_hotspot_hsail.memory.collector import reachable
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap


def put_to_sleep(heap: HotSpotHeap, good: Version, keep: set[JavaType]) -> bool:
    """Set aside the classes that some code lacks, but for those to keep. Tell if there were any."""
    spare = [type for type in heap.instantiated if type not in good.world and type not in keep]
    for type in spare:
        del heap.instantiated[type]
    heap.dormant.update(spare)
    return bool(spare)


def wake(heap: HotSpotHeap, version: Version, arguments: Iterable[int]) -> set[JavaType]:
    """Wake and return the dormant classes that code can meet, given its arguments' handles."""
    if not heap.dormant:
        return set()
    statics = [hub for hub in heap.mirrors if hub < version.code.pinned]
    met = dict.fromkeys(map(heap.type_of, reachable(heap, [*arguments, *statics])))
    woken = [type for type in met if type in heap.dormant]
    heap.dormant.difference_update(woken)
    heap.instantiated |= dict.fromkeys(woken)
    return set(woken)
