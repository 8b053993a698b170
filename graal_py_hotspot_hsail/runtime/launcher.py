"""Launches a kernel from Python: checks and binds the arguments, and writes the results back."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from time import perf_counter

import numpy as np

from graal_py.meta.kinds import INT, OBJECT, kind_of
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.runtime.arrays import FlatArrays, FlatParameter, pass_as_they_lie
from graal_py_hotspot_hsail.runtime.dispatcher import Dispatcher, Launch, Version
from graal_py_hotspot_hsail.runtime.exceptions import failure_error
from graal_py_hotspot_hsail.runtime.heap_arguments import HeapArguments
from graal_py_hotspot_hsail.runtime.object_space import ObjectSpace
from graal_py_hotspot_hsail.runtime.report import LaunchReport
from graal_py_hotspot_hsail.runtime.values import DTYPES, describe, is_sequence, to_primitive
from graal_py_hotspot_hsail.vm import CompiledCode
from graal_py_hsail.devices.interface import Device


class _Parameters:
    """A method's parameters, sorted by how one version of its code takes them."""

    def __init__(self, method: JavaMethod, version: Version) -> None:
        self.version, signature = version, version.signature
        *descriptors, item = method.parameters
        names = [f"argument {name}" for name in method.parameter_names[:-1]]
        if item != "I":
            descriptors, names = [*descriptors, f"[{item}"], [*names, "n"]
        self.scalars, self.flat, self.in_heap = [], [], []
        for position, (descriptor, name) in enumerate(zip(descriptors, names, strict=True)):
            if (kind := kind_of(descriptor)) is not OBJECT:
                self.scalars.append((position, name, kind, (1 << kind.stack_kind.bits) - 1))
            elif element := signature.flat_arrays.get(position):
                written = position in signature.written_arrays
                self.flat.append(FlatParameter(position, name, element, DTYPES[element], written))
            else:
                self.in_heap.append((position, name, descriptor))
        self.use_heap = bool(self.in_heap) or version.uses_heap

    def bind_scalars(self, values: Sequence[object], bits: dict[int, int]) -> None:
        for position, name, kind, mask in self.scalars:
            bits[position] = to_primitive(values[position], kind, name) & mask


class Launcher:
    """Launches that do not use the heap may overlap. The others take turns."""

    def __init__(self, space: ObjectSpace, method: JavaMethod, code: CompiledCode) -> None:
        self.space = space
        self._vm = space.vm
        self._method = method
        self._arity = len(method.parameters) - 1
        self._takes_objects = method.parameters[-1] != "I"
        self.dispatcher = Dispatcher(space.vm, method, code)
        self._parameters = _Parameters(method, v) if (v := self.dispatcher.latest) else None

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
        if len(values) != self._arity:
            raise self._wrong_arity(len(values))
        if self._takes_objects:
            if not is_sequence(n):
                raise TypeError(
                    f"the work-items are objects, so n must be a list, not {describe(n)}"
                )
            count, values = len(n), (*values, n)
        elif (count := to_primitive(n, INT, "n")) < 0:
            raise ValueError(f"n must not be negative, and is {count}")
        if heap_size is not None:
            heap_size = self._checked_heap_size(heap_size)
        if trace is not None and not 0 <= to_primitive(trace, INT, "trace") < count:
            raise ValueError(f"there is no work-item {trace} to trace among {count}")
        report, parameters = LaunchReport(), self._parameters
        launch = Launch(device, count, report, {}, [], {}, {}, check_races, trace)
        if parameters is None or parameters.use_heap:
            with self.space.turn():
                self._launch_with_heap(launch, values, heap_size)
        else:
            parameters.bind_scalars(values, launch.bits)
            if device.shares_memory and pass_as_they_lie(parameters.flat, values, launch.bits):
                failure = self.dispatcher.run(parameters.version, launch)
            else:
                arrays = FlatArrays(parameters.flat, values, launch)
                failure = self.dispatcher.run(parameters.version, launch)
                arrays.write_back()
            if failure:
                raise failure_error(self._vm, failure)
        report.copy_seconds = (
            perf_counter() - start - report.compile_seconds - report.kernel_seconds
        )
        return report

    def _launch_with_heap(
        self, launch: Launch, values: Sequence[object], heap_size: int | None
    ) -> None:
        if not self._method.is_static and values[0] is None:  # The code does not check.
            raise TypeError(
                f"argument this is the receiver, a Java {self._method.holder}, not None"
            )
        self.space.collect_if_due(heap_size)
        while True:
            version, parameters = self.dispatcher.version(launch.report), self._parameters
            if parameters is None or parameters.version is not version:
                parameters = self._parameters = _Parameters(self._method, version)
            parameters.bind_scalars(values, launch.bits)
            with closing(HeapArguments(self.space, launch)) as arguments:
                for position, name, descriptor in parameters.in_heap:
                    arguments.add(position, name, values[position], descriptor)
                if not self.dispatcher.is_current(version):
                    continue  # Compiling again would pin these copies for good, so they go first.
                arrays = FlatArrays(parameters.flat, values, launch)
                arguments.seal(arrays, heap_size)
                failure = self.dispatcher.run(version, launch)
                arrays.write_back()
                arguments.write_back()
                if failure:
                    raise failure_error(self._vm, failure)
                return

    def _wrong_arity(self, given: int) -> TypeError:
        names = ", ".join(self._method.parameter_names[:-1]) or "none"
        takes = f"{self._arity} argument{'s' * (self._arity != 1)}"
        return TypeError(f"{self._method} takes {takes} after n ({names}), not {given}")

    def _checked_heap_size(self, size: object) -> int:
        if isinstance(size, bool) or not isinstance(size, int | np.integer):
            raise TypeError(f"heap_size is a number of bytes, not {describe(size)}")
        most = self._vm.config.oops.max_heap_size
        if not 0 < size <= most:
            mode = self._vm.options.compressed_oops
            raise ValueError(f"heap_size must be from 1 to {most} with compressed_oops={mode!r}")
        return int(size)
