"""Launches a kernel from Python: checks and binds the arguments, and writes the results back."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from time import perf_counter

import numpy as np

from graal_py.meta.kinds import INT, OBJECT, kind_of
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.runtime.arrays import FlatArrays
from graal_py_hotspot_hsail.runtime.dispatcher import Dispatcher, Launch, Version
from graal_py_hotspot_hsail.runtime.exceptions import failure_error
from graal_py_hotspot_hsail.runtime.heap_arguments import HeapArguments
from graal_py_hotspot_hsail.runtime.marshalling import Marshaller
from graal_py_hotspot_hsail.runtime.report import LaunchReport
from graal_py_hotspot_hsail.runtime.values import describe, to_primitive
from graal_py_hotspot_hsail.signature import LENGTH, Hidden
from graal_py_hotspot_hsail.vm import CompiledCode, VirtualMachine
from graal_py_hsail.devices.interface import Device


class Launcher:
    """Launches that do not use the heap may overlap. The others take turns."""

    def __init__(self, vm: VirtualMachine, method: JavaMethod, code: CompiledCode) -> None:
        self._vm = vm
        self._method = method
        self._lock = threading.RLock()
        self.marshaller = Marshaller(vm, self._lock)
        self.dispatcher = Dispatcher(vm, method, code)
        *declared, self._item = method.parameters
        self._descriptors = declared if self._item == "I" else [*declared, f"[{self._item}"]
        self._names = [f"argument {name}" for name in method.parameter_names]
        if self._item != "I":
            self._names[-1] = "n"

    def launch(
        self,
        n: object,
        values: Sequence[object],
        device: Device,
        heap_size: int | None,
        check_races: bool,
        trace: int | None,
    ) -> LaunchReport:
        start = perf_counter()
        count, values = self._work_items(n, values)
        self._check_heap_size(heap_size)
        launch = Launch(device, count, check_races=check_races, trace=trace)
        if trace is not None and not 0 <= to_primitive(trace, INT, "trace") < count:
            raise ValueError(f"there is no work-item {trace} to trace among {count}")
        report, version = launch.report, self.dispatcher.latest
        if version is None or self._in_heap(version) or Hidden.HEAP in version.signature.parameters:
            with self._lock:
                self._launch_with_heap(launch, values, heap_size)
        else:
            arrays = self._bind(version, launch, values)
            failure = self.dispatcher.run(version, launch)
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

    def _in_heap(self, version: Version) -> list[int]:
        flat = version.signature.flat_arrays
        return [i for i, d in enumerate(self._descriptors) if d[0] in "L[" and i not in flat]

    def _bind(self, version: Version, launch: Launch, values: Sequence[object]) -> FlatArrays:
        """All but the arguments that go into the heap."""
        arrays, signature = FlatArrays(launch.device), version.signature
        for index, (value, descriptor) in enumerate(zip(values, self._descriptors, strict=True)):
            if element := signature.flat_arrays.get(index):
                written = index in signature.written_arrays
                arrays.add(index, self._names[index], value, element, written)
            elif (kind := kind_of(descriptor)) is not OBJECT:
                number = to_primitive(value, kind, self._names[index])
                launch.bits[index] = number & (1 << kind.stack_kind.bits) - 1
        addresses, copied = arrays.place()
        launch.report.bytes_copied += copied
        launch.bits |= addresses | {i + LENGTH: length for i, length in arrays.lengths.items()}
        launch.buffers += arrays.buffers
        return arrays

    def _launch_with_heap(
        self, launch: Launch, values: Sequence[object], heap_size: int | None
    ) -> None:
        report = launch.report
        with HeapArguments(self.marshaller, launch.device, heap_size) as arguments:
            while True:
                version = self.dispatcher.version(report)
                for index in self._in_heap(version):
                    descriptor = self._descriptors[index]
                    arguments.add(index, self._names[index], values[index], descriptor)
                if self.dispatcher.is_current(version):
                    break
            arrays = self._bind(version, launch, values)
            report.bytes_copied += arguments.seal(arrays.host_arrays)
            launch.handles, launch.names = arguments.handles, arguments.names
            failure = self.dispatcher.run(version, launch)
            report.bytes_copied += arrays.write_back() + arguments.write_back(arrays.host_arrays)
            if failure:
                raise failure_error(self._vm, failure)
