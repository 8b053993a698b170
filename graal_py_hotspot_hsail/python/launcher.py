"""Launches a kernel from Python: checks and binds the arguments, and writes the results back."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from contextlib import closing
from time import perf_counter
from typing import NamedTuple

from graal_py.errors import CompileError
from graal_py.meta.types import JavaMethod, JavaType
from graal_py_hotspot_hsail.compiler.artifact import CompiledCode
from graal_py_hotspot_hsail.launch.binder import Binder
from graal_py_hotspot_hsail.launch.dispatcher import Dispatcher, Repeater, Version
from graal_py_hotspot_hsail.launch.exceptions import failure_error
from graal_py_hotspot_hsail.launch.launch import Launch
from graal_py_hotspot_hsail.launch.report import LaunchReport
from graal_py_hotspot_hsail.python.arguments import PythonArguments, bind_as_they_lie
from graal_py_hotspot_hsail.python.conversions import is_sequence
from graal_py_hotspot_hsail.python.dormant_classes import put_to_sleep, wake
from graal_py_hotspot_hsail.python.heap_arguments import HeapArguments
from graal_py_hotspot_hsail.python.object_space import ObjectSpace
from graal_py_hotspot_hsail.python.parcel import Parcel, parcel_for
from graal_py_hotspot_hsail.python.request import (
    check_arity,
    check_trace,
    checked_heap_size,
    checked_range,
    needs_list,
)
from graal_py_hsail.devices.grid import Grid
from graal_py_hsail.devices.interface import Device


class _Repeater(NamedTuple):
    """Holds a launch that is ready to run again.

    What `Dispatcher.run` decides would dwarf a tiny one.
    """

    launch: Launch  # It keeps the device's copy of the heap, if the kernel reads that.
    extent: int | Grid  # As `_extent` gives it.
    binder: Binder
    parcel: Parcel | None  # If the arrays lie on the host, and the device has memory of its own.
    turn: int | None  # The heap's turn in which that copy was made.
    code: Repeater


def _extent(n: object, group: object) -> int | Grid:
    """Return the range and groups that were asked for, in a form that is quick to compare."""
    return n if type(n) is int and group is None else checked_range(n, group)


class Launcher:
    """Launches one kernel. Launches that do not use the heap may overlap; the others take turns."""

    def __init__(self, space: ObjectSpace, method: JavaMethod, code: CompiledCode) -> None:
        self.space = space
        self._vm = space.vm
        self._method = method
        self._arity = len(method.parameters) - 1
        self._takes_objects = method.parameters[-1] != "I"
        self.dispatcher = Dispatcher(space.vm, method, code)
        self._shapes: tuple[object, object] = None, None  # Of the last two launches.
        self._repeaters: deque[_Repeater] = deque(maxlen=1)  # A thread takes it out to use it.

    def repeat(
        self, n: object, group: object, values: Sequence[object], device: Device
    ) -> LaunchReport | None:
        """Launch the quick way if this is like the last launches, and else return None."""
        start = perf_counter()
        try:
            repeater = self._repeaters.pop()
        except IndexError:
            return None
        launch, extent, binder, parcel, turn, (suits, run, observe) = repeater
        # From here on, one that is outdated or has raised is dropped, and another can be made.
        shapes, self._shapes, bits = self._shapes, (None, None), launch.bits
        is_alike = (device, len(values)) == (launch.device, self._arity)
        if is_alike := is_alike and _extent(n, group) == extent:
            is_alike = (
                parcel.pack(values, bits)
                if parcel
                else bind_as_they_lie(binder, values, bits, device.locate)
            )
        if not is_alike:
            self._shapes = shapes
            self._repeaters.append(repeater)
            return None
        if not suits() or (turn is not None and turn != self.space.turns):
            return None
        bound, failure = perf_counter(), run()
        observe(seconds := perf_counter() - bound)
        if parcel:
            parcel.unpack(values)
        self._repeaters.append(repeater)
        if failure:
            raise failure_error(self._vm, failure)
        return LaunchReport(0.0, bound - start, seconds, parcel.bytes_copied if parcel else 0)

    def _prepare_to_repeat(
        self, version: Version, launch: Launch, values: Sequence[object], extent: int | Grid
    ) -> None:
        """Make a repeater at the second launch in a row of one size on one device."""
        device, binder, shape = launch.device, version.binder, (launch.device, extent)
        (older, last), self._shapes = self._shapes, (self._shapes[1], shape)
        if not older != last == shape:
            return
        parcel = None
        if not bind_as_they_lie(binder, values, launch.bits, device.locate):
            has_memory = not device.capabilities.shares_host_memory
            if not (parcel := parcel_for(binder, values, device) if has_memory else None):
                return
            parcel.pack(values, launch.bits)
        if code := self.dispatcher.repeater(version, launch, [parcel.buffer] if parcel else []):
            turn = self.space.turns if version.uses_heap else None
            self._repeaters.append(_Repeater(launch, extent, binder, parcel, turn, code))

    def launch(
        self,
        n: object,
        values: Sequence[object],
        device: Device,
        heap_size: int | None,
        check_races: bool,
        trace: int | None,
        group: object = None,
    ) -> LaunchReport:
        start = perf_counter()
        check_arity(self._method, values)
        if not self._takes_objects:
            grid, extent = checked_range(n, group), _extent(n, group)
        elif is_sequence(n):
            grid, values = checked_range(len(n), group), (*values, n)
            extent = grid
        else:
            raise needs_list(n)
        if heap_size is not None:
            heap_size = checked_heap_size(heap_size, self._vm.options)
        if trace is not None:
            check_trace(trace, grid.count)
        launch = Launch(device, grid, check_races=check_races, trace=trace)
        report, version = launch.report, self.dispatcher.latest
        if version is None or version.uses_heap:
            with self.space.turn():
                self._launch_with_heap(launch, values, extent, heap_size)
        else:
            if bind_as_they_lie(version.binder, values, launch.bits, device.locate):
                failure = self.dispatcher.run(version, launch)
            else:
                arrays = version.binder.bind(PythonArguments(values, device), launch)
                failure = self.dispatcher.run(version, launch)
                arrays.write_back()
            self._prepare_to_repeat(version, launch, values, extent)
            if failure:
                raise failure_error(self._vm, failure)
        report.copy_seconds = (
            perf_counter() - start - report.compile_seconds - report.kernel_seconds
        )
        return report

    def _launch_with_heap(
        self, launch: Launch, values: Sequence[object], extent: int | Grid, heap_size: int | None
    ) -> None:
        if not self._method.is_static and values[0] is None:  # The code does not check.
            raise TypeError(
                f"argument this is the receiver, a Java {self._method.holder}, not None"
            )
        self.space.collect_if_due(heap_size)
        whole_matrices = not launch.check_races  # A race report needs the names of rows.
        needed: set[JavaType] = set()
        while True:
            version = self._version(launch.report, needed)
            with closing(HeapArguments(self.space, launch, whole_matrices)) as arguments:
                source = PythonArguments(values, launch.device, arguments.marshaller)
                arrays = version.binder.bind(source, launch)
                needed |= wake(self._vm.heap, version, launch.handles.values())
                if not self.dispatcher.is_current(version):
                    continue  # Compiling again would pin these copies for good, so they go first.
                if not arguments.seal(arrays, heap_size):
                    whole_matrices = False
                    continue
                failure = self.dispatcher.run(version, launch)
                arrays.write_back()
                arguments.write_back()
                if failure:
                    raise failure_error(self._vm, failure)
                # A card's copy of the heap can stay, unless Python may change it outside a turn.
                is_own = not (launch.handles or self.space.shared.arrays)
                if is_own and not launch.device.capabilities.shares_host_memory:
                    self._prepare_to_repeat(version, launch, values, extent)
                return

    def _version(self, report: LaunchReport, needed: set[JavaType]) -> Version:
        """Return code for all the heap's classes, or else at least for those that are needed."""
        try:
            return self.dispatcher.version(report)
        except CompileError:
            good = self.dispatcher.latest
            if good is None or not put_to_sleep(self._vm.heap, good, needed):
                raise
        return self.dispatcher.version(report)
