"""Copies a launch's arguments into the heap, and collects them again afterwards."""

from __future__ import annotations

import math
from collections.abc import Collection

from graal_py_hotspot_hsail.launch.exceptions import out_of_memory
from graal_py_hotspot_hsail.launch.flat_arrays import FlatArrays
from graal_py_hotspot_hsail.launch.launch import Launch
from graal_py_hotspot_hsail.launch.overlaps import find_overlap
from graal_py_hotspot_hsail.memory.heap import DEFAULT_HEAP_SIZE
from graal_py_hotspot_hsail.python.array_copies import ArrayCopies
from graal_py_hotspot_hsail.python.card_arrays import StagedArrays
from graal_py_hotspot_hsail.python.marshalling import Marshaller
from graal_py_hotspot_hsail.python.object_space import ObjectSpace


class HeapArguments:
    """Looks after the copies that `marshaller` makes for one launch.

    Bind the arguments and `seal` them; after the launch, `write_back`; in any case, `close`.
    """

    def __init__(self, space: ObjectSpace, launch: Launch, whole_matrices: bool) -> None:
        self._space = space
        self._heap = heap = space.vm.heap
        self._launch = launch
        self._start = heap.top
        heap.dirty_cards.clear()  # Earlier stores cannot refer to what this launch will add.
        self._copies = ArrayCopies(heap)
        self._staged = StagedArrays(launch.device)
        self.marshaller = Marshaller(space, self._copies, self._staged, whole_matrices)
        self._shared: Collection[int] = ()  # The shared arrays that take part.
        heap.limit = heap.config.oops.max_heap_size  # Until `seal` sets the real one.
        launch.names = self._copies.names

    def seal(self, flat: FlatArrays, heap_size: int | None) -> bool:
        """Check the arrays for overlaps, and set the heap's limit.

        The answer is False if the arguments must be bound again, with their matrices row by row.
        By default, the heap's size does not count what is in it already.
        """
        heap, shared, copies = self._heap, self._space.shared, self._copies
        matrices = self.marshaller.matrices
        passed = flat.spans + self._staged.spans + copies.spans(copies.arrays)
        passed += [matrix.span for matrix in matrices]
        self._shared = list(shared.arrays)
        if find_overlap(passed + shared.spans(self._shared)):
            # Those that this launch cannot get to do not matter, and may even be garbage.
            roots = self._launch.handles.values()
            self._shared = self._space.shared_within_reach(roots, math.inf)
            if error := find_overlap(passed + shared.spans(self._shared)):
                if matrices:
                    return False
                raise error
        limit = heap_size or min(heap.top + DEFAULT_HEAP_SIZE, heap.limit)
        if heap.top > limit:
            need = f"the arguments and the kernel's objects take {heap.top:,}"
            raise out_of_memory(f"the heap has {limit:,} bytes, and {need}")
        heap.limit = limit
        copied = sum(array.nbytes for array in copies.arrays.values())
        copied += sum(copy.matrix.nbytes for copy in matrices)
        self._launch.report.bytes_copied += copied + shared.copy_in(self._shared)
        return True

    def write_back(self) -> None:
        """Update all the originals that allow it, and then raise ValueError if one does not."""
        problems: list[str] = []
        copied = self._space.shared.copy_out(self._shared, problems)
        copied += self._copies.copy_out(self._copies.arrays, problems)
        copied += sum(matrix.copy_out(problems) for matrix in self.marshaller.matrices)
        self.marshaller.update_containers(problems)
        self._staged.write_back()
        self._launch.report.bytes_copied += copied + self._staged.bytes_copied
        if problems:
            raise ValueError(problems[0])

    def close(self) -> None:
        heap = self._heap
        self._space.collect(max(self._start, heap.pinned), heap.dirty_cards)
