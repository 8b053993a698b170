"""Makes room in a kernel's heap for copies of the JVM's native memory, and lists them there."""

from __future__ import annotations

from collections.abc import Iterable

from graal_py.errors import DeviceError
from graal_py.graph.node import Node
from graal_py.meta.heap import NULL
from graal_py.meta.kinds import INT, LONG, OBJECT
from graal_py.nodes.objects import LoadFieldNode
from graal_py_hotspot_hsail.jvm.copying.vm import LiveVirtualMachine

_TABLE = "graalpy/vm/data/Regions"
_WORDS, _OBJECTS = "[J", "[Ljava/lang/Object;"


class RegionTable:
    """Fills in the class `graalpy.vm.data.Regions`, by asking a graal_py.copying.NativeMemory."""

    def __init__(self, vm: LiveVirtualMachine) -> None:
        self._vm, self._heap = vm, vm.heap
        self._is_used = False

    def study(self, nodes: Iterable[Node]) -> None:
        if any(isinstance(n, LoadFieldNode) and n.field.holder.name == _TABLE for n in nodes):
            self._is_used = True
            for name in (_WORDS, _OBJECTS):  # A launch must bring no new class.
                self._heap.hub(self._vm.meta.lookup(name))

    def allocate(self) -> list[tuple[int, int, int]]:
        """Return each region's address in the JVM, its size, and the offset of its copy."""
        heap, regions, copies = self._heap, list[tuple[int, int, int]](), list[int]()
        for start, size in self._vm.ask("regions") if self._is_used else ():
            words = size // LONG.size + 2  # It may start and end within one.
            if words > min(INT.max, (heap.limit - heap.top) // LONG.size):
                raise DeviceError(f"the heap has no room for {size:,} bytes of native memory")
            copies.append(heap.new_array(self._vm.meta.lookup(_WORDS), words))
            first = heap.element_offset(LONG, 0) + start % LONG.size
            regions.append((start, size, copies[-1] + first))
        if regions:
            shifts = [s - (at - copy) for (s, _, at), copy in zip(regions, copies, strict=True)]
            self._publish("starts", _WORDS, [start for start, _, _ in regions])
            self._publish("shifts", _WORDS, shifts)
            self._publish("copies", _OBJECTS, copies)
        return regions

    def _publish(self, name: str, array: str, values: list[int]) -> None:
        heap, field = self._heap, self._vm.meta.lookup(_TABLE).find_field(name)
        assert field is not None
        handle = heap.array_of(self._vm.meta.lookup(array), values)
        heap.write(OBJECT, heap.static_offset(field), handle)

    def clear(self) -> None:
        for field in self._vm.meta.lookup(_TABLE).fields if self._is_used else ():
            self._heap.write(OBJECT, self._heap.static_offset(field), NULL)
