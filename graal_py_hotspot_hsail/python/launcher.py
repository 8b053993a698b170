"""Launches a kernel from Python: checks and binds the arguments, and writes the results back."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from time import perf_counter
from typing import NamedTuple

from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.compiler.vm import CompiledCode
from graal_py_hotspot_hsail.launch.dispatcher import Dispatcher, Launch, Version
from graal_py_hotspot_hsail.launch.exceptions import Failure, failure_error
from graal_py_hotspot_hsail.launch.report import LaunchReport
from graal_py_hotspot_hsail.python.arrays import FlatArrays, pass_as_they_lie
from graal_py_hotspot_hsail.python.conversions import is_sequence
from graal_py_hotspot_hsail.python.heap_arguments import HeapArguments
from graal_py_hotspot_hsail.python.object_space import ObjectSpace
from graal_py_hotspot_hsail.python.parameters import Parameters
from graal_py_hotspot_hsail.python.request import (
    check_arity,
    check_trace,
    checked_count,
    checked_heap_size,
    needs_list,
)
from graal_py_hsail.devices.interface import Device


class _Repeater(NamedTuple):
    """A launch of a few microseconds would be dwarfed by all that `Dispatcher.run` decides."""

    device: Device
    work_items: int
    bits: dict[int, int]
    run: Callable[[], Failure | None]


class Launcher:
    """Launches that do not use the heap may overlap. The others take turns."""

    def __init__(self, space: ObjectSpace, method: JavaMethod, code: CompiledCode) -> None:
        self.space = space
        self._vm = space.vm
        self._method = method
        self._arity = len(method.parameters) - 1
        self._takes_objects = method.parameters[-1] != "I"
        self.dispatcher = Dispatcher(space.vm, method, code)
        self._parameters = Parameters(method, v) if (v := self.dispatcher.latest) else None
        self._counts = 0, 0  # Of the last two launches.
        self._repeaters: deque[_Repeater] = deque(maxlen=1)  # A thread takes it out to use it.

    def repeat(self, n: object, values: Sequence[object], device: Device) -> LaunchReport | None:
        """As `launch`, if this one is like the last and that was tiny. Otherwise None."""
        start, parameters = perf_counter(), self._parameters
        try:
            known_device, count, bits, run = repeater = self._repeaters.pop()
        except IndexError:
            return None
        try:
            if (type(n), device, len(values)) != (int, known_device, self._arity) or n != count:
                return None
            assert parameters is not None
            parameters.bind_scalars(values, bits)
            if not pass_as_they_lie(parameters.flat, values, bits, device):
                return None
            bound, failure = perf_counter(), run()
        finally:
            self._repeaters.append(repeater)
        if failure:
            raise failure_error(self._vm, failure)
        return LaunchReport(0.0, bound - start, perf_counter() - bound)

    def _prepare_to_repeat(self, version: Version, launch: Launch) -> None:
        """At the second launch in a row of one size."""
        device, count, bits = launch.device, launch.count, launch.bits
        (older, last), self._counts = self._counts, (self._counts[1], count)
        loaded = version.loaded.get(device) if older != last == count else None
        if loaded and (run := loaded.repeater(count, bits)):
            self._repeaters.append(_Repeater(device, count, bits, run))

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
        check_arity(self._method, values)
        if not self._takes_objects:
            count = checked_count(n)
        elif is_sequence(n):
            count, values = len(n), (*values, n)
        else:
            raise needs_list(n)
        if heap_size is not None:
            heap_size = checked_heap_size(heap_size, self._vm.options)
        if trace is not None:
            check_trace(trace, count)
        launch = Launch(device, count, check_races=check_races, trace=trace)
        report, parameters = launch.report, self._parameters
        if parameters is None or parameters.use_heap:
            with self.space.turn():
                self._launch_with_heap(launch, values, heap_size)
        else:
            parameters.bind_scalars(values, launch.bits)
            if pass_as_they_lie(parameters.flat, values, launch.bits, device):
                failure = self.dispatcher.run(parameters.version, launch)
                self._prepare_to_repeat(parameters.version, launch)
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
        whole_matrices = not launch.check_races  # A race report needs the names of rows.
        while True:
            version, parameters = self.dispatcher.version(launch.report), self._parameters
            if parameters is None or parameters.version is not version:
                parameters = self._parameters = Parameters(self._method, version)
            parameters.bind_scalars(values, launch.bits)
            with closing(HeapArguments(self.space, launch, whole_matrices)) as arguments:
                for position, name, descriptor in parameters.in_heap:
                    arguments.add(position, name, values[position], descriptor)
                if not self.dispatcher.is_current(version):
                    continue  # Compiling again would pin these copies for good, so they go first.
                arrays = FlatArrays(parameters.flat, values, launch)
                if not arguments.seal(arrays, heap_size):
                    whole_matrices = False
                    continue
                failure = self.dispatcher.run(version, launch)
                arrays.write_back()
                arguments.write_back()
                if failure:
                    raise failure_error(self._vm, failure)
                return
