"""Launches one kernel: binds its arguments, finalizes it for a device, and runs it."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Sequence
from time import perf_counter

import numpy as np

from graal_py.meta.kinds import INT, OBJECT, kind_of
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.config import WorkItemRecord
from graal_py_hotspot_hsail.runtime.arrays import FlatArrays
from graal_py_hotspot_hsail.runtime.batches import Batches
from graal_py_hotspot_hsail.runtime.device_heap import DeviceHeap
from graal_py_hotspot_hsail.runtime.exceptions import Failure, failure_error, read_failure
from graal_py_hotspot_hsail.runtime.heap_arguments import HeapArguments
from graal_py_hotspot_hsail.runtime.marshalling import Marshaller
from graal_py_hotspot_hsail.runtime.report import LaunchReport
from graal_py_hotspot_hsail.runtime.values import describe, to_primitive
from graal_py_hotspot_hsail.signature import LENGTH, Hidden
from graal_py_hotspot_hsail.vm import CompiledCode, VirtualMachine
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.backend import EntryPoint
from graal_py_hsail.devices.interface import Buffer, Device, Dispatch, Executable


class Version:
    """A compilation of the kernel, and what each device has made of it."""

    def __init__(self, code: CompiledCode) -> None:
        self.code = code
        ((self.name, self.signature),) = code.kernels.items()
        self.executables: dict[Device, Executable] = {}


class Launcher:
    """Launches that do not use the heap may overlap. The others take turns."""

    def __init__(self, vm: VirtualMachine, method: JavaMethod, code: CompiledCode) -> None:
        self._vm = vm
        self._method = method
        self._lock = threading.RLock()
        self.marshaller = Marshaller(vm, self._lock)
        self.code = code
        self._versions = {False: Version(code)} if code.kernels else {}  # By whether it is `based`.
        self._spare_records: dict[Device, list[Buffer]] = {}
        *declared, self._item = method.parameters
        self._descriptors = declared if self._item == "I" else [*declared, f"[{self._item}"]
        self._names = [f"argument {name}" for name in method.parameter_names]
        if self._item != "I":
            self._names[-1] = "n"

    def launch(
        self, n: object, values: Sequence[object], device: Device, heap_size: int | None
    ) -> LaunchReport:
        start, report = perf_counter(), LaunchReport()
        count, values = self._work_items(n, values)
        self._check_heap_size(heap_size)
        version = self._version(False, report)
        signature = version.signature
        references = (i for i, d in enumerate(self._descriptors) if d[0] in "L[")
        in_heap = any(index not in signature.flat_arrays for index in references)
        if in_heap or Hidden.HEAP in signature.parameters:
            with self._lock:
                self._launch_with_heap(count, values, device, heap_size, report)
        else:
            arrays, arguments = self._bind(version, values, device, report)
            failure = self._run(version, count, arguments, arrays.buffers, device, None, report)
            report.bytes_copied += arrays.write_back()
            if failure:
                raise failure_error(self._vm, failure)
        elapsed = perf_counter() - start
        report.copy_seconds = elapsed - report.compile_seconds - report.kernel_seconds
        return report

    def _work_items(self, n: object, values: Sequence[object]) -> tuple[int, Sequence[object]]:
        """How many there are, and the arguments with the array of objects if there is one."""
        expected = len(self._method.parameters) - 1
        if len(values) != expected:
            names = ", ".join(self._method.parameter_names[:-1]) or "none"
            raise TypeError(
                f"{self._method} takes {expected} arguments after n ({names}), not {len(values)}"
            )
        if self._item != "I":
            if not isinstance(n, list | tuple | np.ndarray):
                raise TypeError(
                    f"the work-items are objects, so n must be a list, not {describe(n)}"
                )
            return len(n), (*values, n)
        if (count := to_primitive(n, INT, "n")) < 0:
            raise ValueError(f"n must not be negative, and is {count}")
        return count, values

    def _check_heap_size(self, size: int | None) -> None:
        if size is None:
            return
        if isinstance(size, bool) or not isinstance(size, int | np.integer):
            raise TypeError(f"heap_size is a number of bytes, not {describe(size)}")
        if not 0 < size <= (most := self._vm.config.oops.max_heap_size):
            mode = self._vm.options.compressed_oops
            raise ValueError(f"heap_size must be from 1 to {most} with compressed_oops={mode!r}")

    def _version(self, based: bool, report: LaunchReport) -> Version:
        if (version := self._versions.get(based)) is None:
            with self._lock:
                start = perf_counter()
                code = self._vm.compile([EntryPoint(self._method, True)], based)
                version = self._versions[based] = Version(code)
                self.code = self.code if based else code
                report.compile_seconds += perf_counter() - start
        return version

    def _bind(
        self, version: Version, values: Sequence[object], device: Device, report: LaunchReport
    ) -> tuple[FlatArrays, dict[int, int]]:
        """All but the arguments that go into the heap."""
        arrays, arguments, signature = FlatArrays(device), {}, version.signature
        for index, (value, descriptor) in enumerate(zip(values, self._descriptors, strict=True)):
            if element := signature.flat_arrays.get(index):
                written = index in signature.written_arrays
                arrays.add(index, self._names[index], value, element, written)
            elif (kind := kind_of(descriptor)) is not OBJECT:
                number = to_primitive(value, kind, self._names[index])
                arguments[index] = number & (1 << kind.stack_kind.bits) - 1
        addresses, copied = arrays.place()
        report.bytes_copied += copied
        lengths = {index + LENGTH: length for index, length in arrays.lengths.items()}
        return arrays, arguments | addresses | lengths

    def _launch_with_heap(
        self,
        count: int,
        values: Sequence[object],
        device: Device,
        heap_size: int | None,
        report: LaunchReport,
    ) -> None:
        heap = self._vm.heap
        arguments = HeapArguments(self.marshaller, device, heap_size)
        with arguments:
            while True:
                version = self._version(False, report)
                for index, descriptor in enumerate(self._descriptors):
                    if descriptor[0] in "L[" and index not in version.signature.flat_arrays:
                        arguments.add(index, self._names[index], values[index], descriptor)
                if heap.instantiated.keys() <= version.code.world:
                    break
                self._versions.clear()  # The code has not seen some class.
            arrays, bits = self._bind(version, values, device, report)
            report.bytes_copied += arguments.seal(arrays.host_arrays)
            device_heap = DeviceHeap(self.marshaller, device, version.signature.allocates)
            if device_heap.needs_base:
                version = self._version(True, report)
            base = device_heap.buffer.address
            bits |= {index: handle and base + handle for index, handle in arguments.handles.items()}
            bits[Hidden.HEAP] = base
            buffers = [*arrays.buffers, device_heap.buffer, device_heap.cards]
            try:
                failure = self._run(version, count, bits, buffers, device, device_heap, report)
            finally:
                device_heap.pull()
            report.bytes_copied += device_heap.bytes_copied + arrays.write_back()
            report.bytes_copied += arguments.write_back(arrays.host_arrays)
            if failure:
                raise failure_error(self._vm, failure)

    def _run(
        self,
        version: Version,
        count: int,
        arguments: dict[int, int],
        buffers: list[Buffer],
        device: Device,
        heap: DeviceHeap | None,
        report: LaunchReport,
    ) -> Failure | None:
        signature, executable = version.signature, self._finalize(version, device, report)
        if signature.locked_at:
            message = f"{signature.locked_at} takes a lock, so the work-items run one at a time"
            warnings.warn(message, RuntimeWarning, stacklevel=5)
        spare = self._spare_records.setdefault(device, [])
        record = _take_record(spare, device)

        def run(
            size: int, more_arguments: dict[int, int], more_buffers: list[Buffer]
        ) -> Failure | None:
            known = arguments | more_arguments | {Hidden.RECORD: record.address}
            dispatch = Dispatch(
                version.name,
                size,
                [known[index] for index in signature.parameters],
                [*buffers, *more_buffers, record],
                call_depth=signature.call_depth,
                serial=signature.locked_at is not None,
            )
            start = perf_counter()
            executable.launch(dispatch)
            report.kernel_seconds += perf_counter() - start
            record.pull()
            if failure := read_failure(record.host):
                record.clear(0, WorkItemRecord.SHARED_SIZE)
            return failure

        if count and signature.record_size:
            failure = Batches(self.marshaller, device, signature, heap).run(count, run)
        else:
            failure = run(count, {}, []) if count else None
        spare.append(record)
        return failure

    def _finalize(self, version: Version, device: Device, report: LaunchReport) -> Executable:
        if device not in version.executables:
            start = perf_counter()
            version.executables[device] = device.load(parse_module(version.code.hsail))
            report.compile_seconds += perf_counter() - start
        return version.executables[device]


def _take_record(spare: list[Buffer], device: Device) -> Buffer:
    """A cleared record that no other launch is using."""
    try:
        return spare.pop()
    except IndexError:
        record = device.map("the failure record", np.zeros(WorkItemRecord.SHARED_SIZE, np.uint8))
        record.push()
        return record
