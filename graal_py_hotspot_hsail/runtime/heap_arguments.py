"""The arguments that a launch copies into the heap, and the collection that removes them again."""

from __future__ import annotations

from types import TracebackType
from typing import Any, Self

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from graal_py.errors import JavaException
from graal_py.meta.exceptions import Reason
from graal_py_hotspot_hsail.heap import DEFAULT_HEAP_SIZE, HeapFullError
from graal_py_hotspot_hsail.runtime.arrays import borrow_from_card, is_on_card
from graal_py_hotspot_hsail.runtime.marshalling import Copies, Marshaller
from graal_py_hotspot_hsail.runtime.values import overlap_error
from graal_py_hsail.devices.interface import Buffer, Device


class HeapArguments:
    """A context for one launch. Add each argument and `seal` them; afterwards, `write_back`."""

    def __init__(self, marshaller: Marshaller, device: Device, heap_size: int | None) -> None:
        self._marshaller = marshaller
        self._heap = marshaller.heap
        self._device = device
        self._heap_size = heap_size
        self._copies = Copies()
        self._staged: dict[int, tuple[NDArray[Any], Buffer]] = {}  # Arrays on the card, by id.
        self.handles: dict[int, int] = {}
        self.names = self._copies.names

    def __enter__(self) -> Self:
        self._marshaller.collect_if_due(int(self._heap_size or DEFAULT_HEAP_SIZE))
        self._start = self._heap.top
        self._heap.limit = self._heap.config.oops.max_heap_size  # `seal` sets the real limit.
        return self

    def add(self, index: int, name: str, value: object, descriptor: str) -> None:
        if is_on_card(value):
            if id(value) not in self._staged:
                self._staged[id(value)] = borrow_from_card(value, self._device, name).stage(name)
            value = self._staged[id(value)][0]
        self.handles[index] = self._marshaller.to_java(value, descriptor, name, self._copies)

    def seal(self, flat_arrays: list[NDArray[Any]]) -> int:
        """Return how many bytes were copied. By default, the heap's size does not count them."""
        heap, arrays = self._heap, self._copies.arrays()
        named = [(array, self._copies.names[handle]) for handle, array in arrays]
        _refuse_overlaps(named + [(array, "another argument") for array in flat_arrays], len(named))
        limit = (
            min(heap.top + DEFAULT_HEAP_SIZE, heap.limit)
            if self._heap_size is None
            else int(self._heap_size)
        )
        if heap.top > limit:
            raise out_of_memory(limit, f"the arguments and the kernel's objects take {heap.top:,}")
        heap.limit = limit
        return self._marshaller.copy_shared_in() + sum(array.nbytes for _, array in arrays)

    def write_back(self, flat_arrays: list[NDArray[Any]]) -> int:
        marshaller = self._marshaller
        self._heap.limit = self._heap.config.oops.max_heap_size
        try:
            return marshaller.copy_out(marshaller.shared, flat_arrays) + marshaller.copy_out(
                self._copies
            )
        finally:
            for _, buffer in self._staged.values():
                buffer.push()

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        heap = self._heap
        self._marshaller.collect(max(self._start, heap.pinned), heap.dirty_cards)
        heap.dirty_cards.clear()
        heap.limit = min(heap.top + DEFAULT_HEAP_SIZE, heap.config.oops.max_heap_size)
        if isinstance(error, HeapFullError):
            raise out_of_memory(heap.config.oops.max_heap_size, "the arguments take more") from None


def out_of_memory(limit: int, need: str) -> JavaException:
    reason = Reason.OUT_OF_MEMORY
    hint = f"the heap has {limit:,} bytes, and {need}; pass a larger heap_size (--heap-size)"
    return JavaException(reason.class_name.replace("/", "."), reason.message, None, (), hint)


def _refuse_overlaps(arrays: list[tuple[NDArray[Any], str]], copied: int) -> None:
    """The first `copied` arrays are written back whole, so they may share memory with no other."""
    spans = sorted((*byte_bounds(array), i) for i, (array, _) in enumerate(arrays) if array.size)
    open_spans: list[tuple[int, int]] = []
    for start, stop, index in spans:
        # The rows of a transposed matrix all interleave, and comparing each pair would never end.
        open_spans = [span for span in open_spans[-8:] if span[0] > start]
        for _, other in open_spans:
            (a, first), (b, second) = arrays[other], arrays[index]
            writable = a.flags.writeable or b.flags.writeable
            if min(index, other) < copied and writable and np.shares_memory(a, b):
                raise overlap_error(first, second)
        open_spans.append((stop, index))
