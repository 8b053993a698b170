"""One launch from a live JVM: its objects go into the heap, and what has changed goes back."""

from __future__ import annotations

from bisect import bisect_left

import jpype
import numpy as np

from graal_py.errors import DeviceError, JavaException, StackFrame
from graal_py_hotspot_hsail.jvm.kernel import LiveKernel
from graal_py_hotspot_hsail.jvm.machine import Java, bridge_class
from graal_py_hotspot_hsail.jvm.scratch import Scratch
from graal_py_hotspot_hsail.launch.binder import KernelParameter
from graal_py_hotspot_hsail.launch.dispatcher import Version
from graal_py_hotspot_hsail.launch.exceptions import Failure, failure_error, stack_trace_of
from graal_py_hotspot_hsail.launch.flat_arrays import ArrayArgument, FlatArrays
from graal_py_hotspot_hsail.launch.launch import Launch
from graal_py_hotspot_hsail.memory.config import HeapHeader
from graal_py_hotspot_hsail.memory.heap import DEFAULT_HEAP_SIZE
from graal_py_hotspot_hsail.python.conversions import DTYPES
from graal_py_hsail.devices.interface import Bytes


class Transfer:
    """`copy_in`, run the launch, `write_back`, and in any case `close`."""

    def __init__(
        self, kernel: LiveKernel, version: Version, objects: Java, launch: Launch, scratch: Scratch
    ) -> None:
        self._kernel, self._signature = kernel, version.signature
        self._binder = version.binder
        self._objects, self._launch, self._scratch = objects, launch, scratch
        self._heap = kernel.vm.heap
        self._start = self._heap.top
        self._snapshot: tuple[Bytes, int] | None = None
        self._written: list[tuple[int, int, tuple[Bytes, int]]] = []
        self._staged: dict[int, ArrayArgument] = {}
        self._arrays: FlatArrays

    def copy_in(self, heap_size: int | None) -> None:
        heap, objects, launch = self._heap, self._objects, self._launch
        flat, lengths = self._signature.flat_arrays, _numbers(objects.arrayLengths())
        for index, length in enumerate(lengths):
            if length >= 0 and index not in flat:
                objects.addArgument(index)
        top = int(objects.layOut(self._start))
        limit = heap_size or min(top + DEFAULT_HEAP_SIZE, heap.config.oops.max_heap_size)
        if top > limit:
            raise DeviceError(f"the objects take {top:,} bytes, and the heap has {limit:,}")
        heap.reserve(top)
        heap.top, heap.limit = top, limit
        objects.copyTo(self._kernel.atlas.heap_address)
        self._compare_defaults()
        if self._signature.allocates:  # For the collector.
            heap.starts.frombytes(bytes(memoryview(objects.handles())))
        self._snapshot = self._copy_of(np.frombuffer(heap.memory, np.uint8, top))
        launch.report.bytes_copied += top - self._start
        self._values, self._lengths = _numbers(objects.argumentValues()), lengths
        self._first = _numbers(objects.firstOccurrences())
        self._arrays = self._binder.bind(self, launch)

    def _compare_defaults(self) -> None:
        """At each launch, since a program can change its locale."""
        vm = self._kernel.vm
        if vm.initializer.is_initialized(defaults := vm.meta.lookup("graalpy/lang/Defaults")):
            for flag in defaults.fields:
                differs = getattr(bridge_class("Defaults"), flag.name)()
                self._heap.write(flag.kind, self._heap.static_offset(flag), int(differs))

    def scalar(self, parameter: KernelParameter) -> int:
        return self._values[parameter.position]

    reference = scalar

    def array(self, parameter: KernelParameter) -> ArrayArgument | None:
        """Copy an array out of the JVM, once for all the arguments that it is."""
        index, kind = self._first[parameter.position], parameter.slot.kind
        if index not in self._staged and (length := self._lengths[index]) >= 0:
            memory, address = self._scratch.take(length * kind.size)
            self._objects.copyElements(index, address)
            self._launch.report.bytes_copied += len(memory)
            if any(self._first[written] == index for written in self._signature.written_arrays):
                self._written.append((index, address, self._copy_of(memory)))
            self._staged[index] = ArrayArgument(index, memory.view(DTYPES[kind]))
        return self._staged.get(index)

    def _copy_of(self, memory: Bytes) -> tuple[Bytes, int]:
        copy, address = self._scratch.take(len(memory))
        copy[:] = memory
        return copy, address

    def write_back(self, failure: Failure | None, request: Java) -> None:
        """`request` is the graal_py.bridge.Launch. If this raises, the JVM is unchanged."""
        assert self._snapshot is not None
        atlas, thrown = self._kernel.atlas, None
        if failure and not failure.exception:
            thrown = self._failed_check(failure, request)
        self._arrays.write_back()
        self._launch.report.bytes_copied += sum(len(copy) for _, _, (copy, _) in self._written)
        while True:
            export = bridge_class("Export")(self._objects, atlas.heap_address)
            changes = bridge_class("WriteBack")(
                self._objects, export, atlas.heap_address, self._snapshot[1]
            )
            for index, address, (_, snapshot) in self._written:
                changes.addArray(index, address, snapshot)
            changes.prepare(atlas.synchronizes)
            if failure and failure.exception:
                thrown = export.objectAt(failure.exception)
            if not (unknown := list(export.unknownHubs())):
                break
            for hub in unknown:
                atlas.admit_hub(int(hub))
        for handle in export.throwables():
            if frames := stack_trace_of(self._kernel.vm, int(handle)):
                request.setStack(export.objectAt(handle), _stack_trace(frames))
        changes.commit()
        if failure:
            request.thrown, request.workItem = thrown, failure.work_item

    def _failed_check(self, failure: Failure, request: Java) -> Java:
        error = failure_error(self._kernel.vm, failure)
        if not isinstance(error, JavaException):
            raise error
        exception = request.newException(jpype.JClass(error.class_name), error.message)
        request.setStack(exception, _stack_trace(list(error.stack_trace)))
        return exception

    def close(self) -> None:
        """Put the heap back as it was, so that nothing in it refers to this launch's objects."""
        heap, start = self._heap, self._start
        heap.top = min(heap.top, heap.limit)
        if heap.pinned <= start:  # Otherwise there was a compilation, and all must stay.
            if self._snapshot:
                heap.memory[HeapHeader.SIZE : start] = self._snapshot[0][
                    HeapHeader.SIZE : start
                ].data
            heap.truncate(start)
            del heap.starts[bisect_left(heap.starts, start) :]
        heap.dirty_cards.clear()
        heap.limit = heap.config.oops.max_heap_size
        self._scratch.reset()
        self._kernel.vm.natives.reseed()


def _numbers(array: Java) -> list[int]:
    """In one crossing."""
    numbers: list[int] = np.asarray(array).tolist()
    return numbers


def _stack_trace(frames: list[StackFrame]) -> Java:
    element = jpype.JClass("java.lang.StackTraceElement")
    return element[:]([element(f.class_name, f.method, f.file, f.line or -1) for f in frames])
