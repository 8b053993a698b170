"""Copies a live JVM's objects into the heap for one launch, and has what changed written back."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from graal_py.errors import DeviceError, JavaException, StackFrame
from graal_py.meta.heap import NULL
from graal_py_hotspot_hsail.jvm.copying.kernel import LiveKernel, Walk
from graal_py_hotspot_hsail.jvm.copying.shared_memory import Scratch
from graal_py_hotspot_hsail.jvm.wire import Plain
from graal_py_hotspot_hsail.launch.binder import KernelParameter
from graal_py_hotspot_hsail.launch.dispatcher import Version
from graal_py_hotspot_hsail.launch.exceptions import Failure, failure_error, stack_trace_of
from graal_py_hotspot_hsail.launch.flat_arrays import ArrayArgument, FlatArrays
from graal_py_hotspot_hsail.launch.launch import Launch
from graal_py_hotspot_hsail.memory.config import HeapHeader
from graal_py_hotspot_hsail.memory.heap import DEFAULT_HEAP_SIZE
from graal_py_hotspot_hsail.python.conversions import DTYPES
from graal_py_hsail.devices.interface import Bytes

_Block = tuple[Bytes, int]  # Some scratch memory, and its offset.


class CopiedLaunch:
    """Directs a graal_py.copying.Transfer: `copy_in`, run, `write_back`, and always `close`."""

    def __init__(
        self, kernel: LiveKernel, version: Version, walk: Walk, launch: Launch, scratch: Scratch
    ) -> None:
        self._kernel, self._version, self._signature = kernel, version, version.signature
        self._walk, self._launch, self._scratch = walk, launch, scratch
        self._heap, self._ask = kernel.vm.heap, kernel.vm.ask
        self._start = self._heap.top
        self._snapshot: _Block | None = None
        self._staged: dict[int, _Block] = {}  # The flat arrays, by their first argument.
        self._written: dict[int, _Block] = {}  # Snapshots of those that may be stored to.
        self._values: list[int] = []
        self._arrays: FlatArrays

    def copy_in(self, heap_size: int | None) -> None:
        heap, flat, walk = self._heap, self._signature.flat_arrays, self._walk
        arrays = [index for index, length in enumerate(walk.lengths) if length >= 0]
        regions = self._kernel.regions.allocate()
        top = self._ask("layOut", heap.top, [index for index in arrays if index not in flat])
        limit = heap_size or min(top + DEFAULT_HEAP_SIZE, heap.config.oops.max_heap_size)
        if top > limit:
            raise DeviceError(f"the objects take {top:,} bytes, and the heap has {limit:,}")
        heap.reserve(top)
        heap.top, heap.limit = top, limit
        sizes = {
            walk.first_occurrences[i]: walk.lengths[i] * flat[i].size for i in arrays if i in flat
        }
        self._staged = {index: self._scratch.take(size) for index, size in sizes.items()}
        offsets = [(index, offset) for index, (_, offset) in self._staged.items()]
        allocates = self._signature.allocates
        self._values, handles = self._ask("copyIn", *self._locations, offsets, regions, allocates)
        if allocates:  # The collector needs them.
            heap.starts.frombytes(handles)
        self._compare_defaults()
        self._take_snapshots(top)
        self._launch.report.bytes_copied += top - self._start + sum(sizes.values())
        self._arrays = self._version.binder.bind(self, self._launch)

    @property
    def _locations(self) -> tuple[Plain, Plain]:
        return self._heap.block.location, self._scratch.block.location

    def _compare_defaults(self) -> None:
        """Tell the kernel which defaults differ now, since a program can change its locale."""
        vm = self._kernel.vm
        if vm.initializer.is_initialized(defaults := vm.meta.lookup("graalpy/lang/Defaults")):
            differs = dict(self._ask("defaults"))
            for flag in defaults.fields:
                self._heap.write(flag.kind, self._heap.static_offset(flag), differs[flag.name])

    def _take_snapshots(self, top: int) -> None:
        self._snapshot = self._copy_of(np.frombuffer(self._heap.memory, np.uint8, top))
        written = {self._walk.first_occurrences[i] for i in self._signature.written_arrays}
        for index in written & self._staged.keys():
            self._written[index] = self._copy_of(self._staged[index][0])

    def _copy_of(self, memory: Bytes) -> _Block:
        copy, offset = self._scratch.take(len(memory))
        copy[:] = memory
        return copy, offset

    def scalar(self, parameter: KernelParameter) -> int:
        return self._values[parameter.position]

    reference = scalar

    def array(self, parameter: KernelParameter) -> ArrayArgument | None:
        index = self._walk.first_occurrences[parameter.position]
        if index not in self._staged:
            return None
        return ArrayArgument(index, self._staged[index][0].view(DTYPES[parameter.slot.kind]))

    def write_back(self, failure: Failure | None) -> None:
        """Have the JVM take the changes and the failure. If this raises, it is unchanged."""
        assert self._snapshot is not None
        kernel, ending = self._kernel, self._ending(failure)
        self._arrays.write_back()
        self._launch.report.bytes_copied += sum(len(copy) for copy, _ in self._written.values())
        arrays = [(i, self._staged[i][1], offset) for i, (_, offset) in self._written.items()]
        sharing, exception = kernel.sharing, failure.exception if failure else NULL
        how = sharing.synchronization, sharing.atomic_elements, exception
        while True:
            hubs, thrown = self._ask("prepare", *self._locations, self._snapshot[1], arrays, *how)
            if not hubs:
                break
            for hub in hubs:
                kernel.atlas.admit_hub(hub)
        stacks = [(handle, _plain(stack_trace_of(kernel.vm, handle))) for handle in thrown]
        self._ask("commit", [stack for stack in stacks if stack[1]], *ending)

    def _ending(self, failure: Failure | None) -> list[Plain]:
        """Return the failing work-item, and either its exception or how to make one."""
        if failure is None:
            return [-1]
        if failure.exception:
            return [failure.work_item, failure.exception]
        error = failure_error(self._kernel.vm, failure)
        if not isinstance(error, JavaException):
            raise error
        return [failure.work_item, NULL, error.class_name, error.message, _plain(error.stack_trace)]

    def close(self) -> None:
        """Put the heap back as it was, so that nothing in it refers to this launch's objects."""
        heap, start = self._heap, self._start
        heap.top = min(heap.top, heap.limit)
        if heap.pinned <= start:  # Otherwise there was a compilation, and all must stay.
            if self._snapshot:
                lasting = slice(HeapHeader.SIZE, start)
                heap.memory[lasting] = self._snapshot[0][lasting].data
            heap.truncate(start)
            del heap.starts[bisect_left(heap.starts, start) :]
        self._kernel.regions.clear()
        heap.dirty_cards.clear()
        heap.limit = heap.config.oops.max_heap_size
        self._scratch.reset()
        self._kernel.vm.reseed()


def _plain(frames: Iterable[StackFrame]) -> list[Plain]:
    return [(f.class_name, f.method, f.file, f.line or -1) for f in frames]
