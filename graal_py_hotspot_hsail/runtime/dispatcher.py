"""Runs a kernel on arguments that are ready: as bits, as buffers and as objects in the heap.

Where the arguments come from, Python or a live JVM, is the caller's business.
"""

from __future__ import annotations

import warnings
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from graal_py.meta.heap import NULL
from graal_py.meta.types import JavaMethod
from graal_py.phases.specialization import LaunchFacts
from graal_py_hotspot_hsail.config import WorkItemRecord
from graal_py_hotspot_hsail.runtime.batches import Batches
from graal_py_hotspot_hsail.runtime.device_heap import DeviceHeap
from graal_py_hotspot_hsail.runtime.exceptions import Failure, read_failure
from graal_py_hotspot_hsail.runtime.report import LaunchReport
from graal_py_hotspot_hsail.runtime.specializer import Specializer
from graal_py_hotspot_hsail.signature import Hidden
from graal_py_hotspot_hsail.vm import CompiledCode, VirtualMachine
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.backend import EntryPoint
from graal_py_hsail.devices.interface import Buffer, Device, Dispatch, Executable

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.runtime.inspector import Inspector


@dataclass(slots=True)
class Launch:
    """Arguments go by their indices in the Signature. A list of work-items is the last of them."""

    device: Device
    count: int
    report: LaunchReport = field(default_factory=LaunchReport)
    # Unsigned: the scalars, and the address and the length of each flat array.
    bits: dict[int, int] = field(default_factory=dict)
    buffers: list[Buffer] = field(default_factory=list)  # The flat arrays' memory.
    handles: dict[int, int] = field(default_factory=dict)  # The other references, null included.
    names: dict[int, str] = field(default_factory=dict)  # Of objects in the heap, for messages.
    check_races: bool = False  # This and `trace` need the simulator.
    trace: int | None = None  # The work-item whose steps are printed.


class Version:
    """A compilation of the kernel, and what each device has made of it."""

    def __init__(self, code: CompiledCode, facts: LaunchFacts | None = None) -> None:
        self.code, self.facts = code, facts
        ((self.name, self.signature),) = code.kernels.items()
        self.based: Version | None = None  # For devices that cannot put the heap at its origin.
        self.specializers: dict[Device, Specializer[Version]] = {}
        self._executables: dict[Device, Executable] = {}

    def executable(self, device: Device, report: LaunchReport) -> Executable:
        if device not in self._executables:
            start = perf_counter()
            self._executables[device] = device.load(parse_module(self.code.hsail))
            report.compile_seconds += perf_counter() - start
        return self._executables[device]


class Dispatcher:
    """Callers take turns, except that launches which do not use the heap may overlap."""

    def __init__(
        self, vm: VirtualMachine, method: JavaMethod, code: CompiledCode | None = None
    ) -> None:
        self._vm = vm
        self._names = method.parameter_names
        self._entry_points = [EntryPoint(method, True)]
        self.latest = Version(code) if code and code.kernels else None
        self._spare_records: dict[Device, list[Buffer]] = {}

    def version(self, report: LaunchReport) -> Version:
        """One that has seen all the heap's classes. Compiling pins what the heap holds by then."""
        if self.latest is None or not self.is_current(self.latest):
            self.latest = self._compile(report)
        return self.latest

    def is_current(self, version: Version) -> bool:
        return self._vm.heap.instantiated.keys() <= version.code.world

    def run(self, version: Version, launch: Launch) -> Failure | None:
        """Return how the lowest failing work-item ended, for `failure_error`.

        The kernel may allocate up to `heap.limit`. No object that was there before moves. The heap
        then has all the changes, and its `dirty_cards` tell where references were stored. Pushing
        and pulling the launch's own buffers is left to the caller.
        """
        if launch.check_races or launch.trace is not None:
            if launch.device.name != "sim":
                what = "checking for races" if launch.check_races else "tracing"
                raise ValueError(f"{what} needs the sim device, not {launch.device.name}")
            return self._run_with_heap(version, launch)
        report, device = launch.report, launch.device
        specializer = version.specializers.get(device) or self._add_specializer(version, device)
        special = specializer.version(launch.count, launch.bits, report)
        failure = self._run_with_heap(special or version, launch)
        specializer.observe(launch.count, report.kernel_seconds)
        return failure

    def _add_specializer(self, general: Version, device: Device) -> Specializer[Version]:
        def compile(facts: LaunchFacts, report: LaunchReport) -> Version | None:
            special = self._compile(report, facts=facts)
            # The arguments are placed already, so it must want them in the same places.
            same = special.signature.flat_arrays == general.signature.flat_arrays
            return special if same else None

        enabled = "specialization" not in self._vm.options.disable
        lines = general.code.hsail.count("\n")
        specializer = Specializer(general.signature, lines, enabled, device.tiles, compile)
        return general.specializers.setdefault(device, specializer)

    def _run_with_heap(self, version: Version, launch: Launch) -> Failure | None:
        if not launch.handles and Hidden.HEAP not in version.signature.parameters:
            return self._run(version, launch, None)
        heap = DeviceHeap(self._vm.heap, launch.device, version.signature)
        if heap.needs_base:
            version.based = version.based or self._compile(launch.report, True, version.facts)
            version = version.based
        base = launch.bits[Hidden.HEAP] = heap.buffer.address
        launch.bits |= {index: handle and base + handle for index, handle in launch.handles.items()}
        launch.buffers += heap.buffer, heap.cards
        try:
            failure = self._run(version, launch, heap)
            heap.finish(failure.exception if failure else NULL)
        except BaseException:
            heap.abandon()
            raise
        launch.report.bytes_copied += heap.bytes_copied
        return failure

    def _compile(
        self, report: LaunchReport, based: bool = False, facts: LaunchFacts | None = None
    ) -> Version:
        start = perf_counter()
        version = Version(self._vm.compile(self._entry_points, based, facts=facts), facts)
        report.compile_seconds += perf_counter() - start
        return version

    def _run(self, version: Version, launch: Launch, heap: DeviceHeap | None) -> Failure | None:
        signature, device = version.signature, launch.device
        version.executable(device, launch.report)
        if signature.locked_at:
            message = f"{signature.locked_at} takes a lock, so the work-items run one at a time"
            message += ", and are not checked for races" if launch.check_races else ""
            warnings.warn(message, RuntimeWarning, stacklevel=7)
        if not launch.count:
            return None
        spare = self._spare_records.setdefault(device, [])
        record = _take_record(spare, device)
        inspector = None
        if launch.check_races or launch.trace is not None:
            from graal_py_hotspot_hsail.runtime.inspector import Inspector

            inspector = Inspector(launch, signature, self._names, heap)
        dispatch = partial(_dispatch, version, launch, record, inspector)
        if signature.record_size:
            failure = Batches(self._vm, device, signature, heap).run(launch.count, dispatch)
        else:
            failure = dispatch(signature.grid_size or launch.count, {}, [])
        spare.append(record)
        return failure


def _dispatch(
    version: Version,
    launch: Launch,
    record: Buffer,
    inspector: Inspector | None,
    size: int,
    more_bits: dict[int, int],
    more_buffers: list[Buffer],
) -> Failure | None:
    signature, report = version.signature, launch.report
    known = launch.bits | more_bits | {Hidden.RECORD: record.address}
    dispatch = Dispatch(
        version.name,
        size,
        [known[index] for index in signature.parameters],
        [*launch.buffers, *more_buffers, record],
        call_depth=signature.call_depth,
        serial=signature.locked_at is not None,
    )
    if inspector:
        first_id = more_bits.get(Hidden.FIRST_ID, 0)
        dispatch.inspection = inspector.prepare(first_id, [*more_buffers, record])
    start = perf_counter()
    version.executable(launch.device, report).launch(dispatch)
    report.kernel_seconds += perf_counter() - start
    record.pull()
    if failure := read_failure(record.host):
        record.clear(0, WorkItemRecord.SHARED_SIZE)
    return failure


def _take_record(spare: list[Buffer], device: Device) -> Buffer:
    """A cleared record that no other launch is using."""
    try:
        return spare.pop()
    except IndexError:
        record = device.map("the failure record", np.zeros(WorkItemRecord.SHARED_SIZE, np.uint8))
        record.push()
        return record
