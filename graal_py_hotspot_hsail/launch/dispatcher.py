"""Runs a kernel on arguments that are ready: as bits, as buffers and as objects in the heap.

Where the arguments come from, Python or a live JVM, is the caller's business.
"""

from __future__ import annotations

import threading
import warnings
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter

from graal_py.meta.heap import NULL
from graal_py.meta.types import JavaMethod
from graal_py.phases.specialization import LaunchFacts
from graal_py_hotspot_hsail.compiler.signature import Hidden
from graal_py_hotspot_hsail.compiler.vm import CompiledCode, VirtualMachine
from graal_py_hotspot_hsail.launch.batches import Batches
from graal_py_hotspot_hsail.launch.device_heap import DeviceHeap
from graal_py_hotspot_hsail.launch.exceptions import Failure
from graal_py_hotspot_hsail.launch.loaded_code import LoadedCode
from graal_py_hotspot_hsail.launch.report import LaunchReport
from graal_py_hotspot_hsail.launch.specializer import Specializer
from graal_py_hsail.backend import EntryPoint
from graal_py_hsail.devices.interface import Buffer, Device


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
        (self.signature,) = code.kernels.values()
        self.uses_heap = Hidden.HEAP in self.signature.parameters
        self.based: Version | None = None  # For devices that cannot put the heap at its origin.
        self.specializers: dict[Device, Specializer[Version]] = {}
        self.loaded: dict[Device, LoadedCode] = {}
        self._loading = threading.Lock()

    def load(self, device: Device, report: LaunchReport) -> LoadedCode:
        start = perf_counter()
        with self._loading:
            if device not in self.loaded:
                self.loaded[device] = LoadedCode(self.code, device)
        report.compile_seconds += perf_counter() - start
        return self.loaded[device]


class Dispatcher:
    """Callers take turns, except that launches which do not use the heap may overlap."""

    def __init__(
        self, vm: VirtualMachine, method: JavaMethod, code: CompiledCode | None = None
    ) -> None:
        self._vm = vm
        self._names = method.parameter_names
        self._entry_points = [EntryPoint(method, True)]
        self.latest = Version(code) if code and code.kernels else None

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
        report, device = launch.report, launch.device
        specializer = version.specializers.get(device) or self._add_specializer(version, device)
        if not launch.check_races and launch.trace is None:
            version = specializer.version(launch.count, launch.bits, report) or version
        elif device.name != "sim":
            what = "checking for races" if launch.check_races else "tracing"
            raise ValueError(f"{what} needs the sim device, not {device.name}")
        if launch.handles or version.uses_heap:
            failure = self._run_with_heap(version, launch)
        else:
            failure = self._run(version, launch, None)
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
        heap = DeviceHeap(self._vm.heap, launch.device, version.signature)
        if heap.needs_base and not version.based:
            version.based = self._compile(launch.report, True, version.facts)
            heap = DeviceHeap(self._vm.heap, launch.device, version.signature)  # It may have grown.
        if heap.needs_base and version.based:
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
        with self._vm.lock:
            start = perf_counter()
            version = Version(self._vm.compile(self._entry_points, based, facts=facts), facts)
            report.compile_seconds += perf_counter() - start
        return version

    def _run(self, version: Version, launch: Launch, heap: DeviceHeap | None) -> Failure | None:
        signature, device = version.signature, launch.device
        loaded = version.loaded.get(device) or version.load(device, launch.report)
        if signature.locked_at:
            _warn_of_lock(signature.locked_at, launch.check_races)
        if not launch.count:
            return None
        inspector = None
        if launch.check_races or launch.trace is not None:
            from graal_py_hotspot_hsail.launch.inspector import Inspector

            inspector = Inspector(launch, version, self._names, heap)
        if signature.record_size:
            dispatch = partial(loaded.dispatch, launch, inspector)
            return Batches(self._vm, device, signature, heap).run(
                launch.count, launch.bits, dispatch
            )
        return loaded.dispatch(launch, inspector, signature.grid_size or launch.count)


def _warn_of_lock(where: str, check_races: bool) -> None:
    message = f"{where} takes a lock, so the work-items run one at a time"
    message += ", and are not checked for races" if check_races else ""
    warnings.warn(message, RuntimeWarning, stacklevel=8)  # The caller of `Kernel.launch`.
