"""Runs a kernel on arguments that are ready: as bits, as buffers and as objects in the heap.

Where the arguments come from, Python or a live JVM, is the caller's business.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

from graal_py.errors import warn_caller
from graal_py.launch_facts import LaunchFacts
from graal_py.meta.heap import NULL
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.compiler.artifact import CompiledCode, Request
from graal_py_hotspot_hsail.compiler.requests import request_code
from graal_py_hotspot_hsail.compiler.signature import HEAP
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.launch.batches import Batches
from graal_py_hotspot_hsail.launch.binder import Binder
from graal_py_hotspot_hsail.launch.device_heap import DeviceHeap
from graal_py_hotspot_hsail.launch.exceptions import Failure
from graal_py_hotspot_hsail.launch.launch import Launch
from graal_py_hotspot_hsail.launch.loaded_code import LoadedCode
from graal_py_hotspot_hsail.launch.ranges import with_default_group
from graal_py_hotspot_hsail.launch.report import LaunchReport
from graal_py_hotspot_hsail.launch.specializer import Specializer
from graal_py_hsail.devices.interface import Buffer, Device


class Version:
    """Holds a compilation of the kernel, and what each device has made of it."""

    def __init__(
        self, vm: VirtualMachine, method: JavaMethod, code: CompiledCode, request: Request
    ) -> None:
        self.code, self.request = code, request
        (self.signature,) = code.kernels.values()
        self.binder = Binder(method, self.signature)
        self.uses_heap = HEAP in self.signature.slots or bool(self.binder.references)
        self.world = frozenset(map(vm.meta.type_of, code.world))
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


class Repeater(NamedTuple):
    """Runs a launch's code again, with whatever the launch's `bits` then hold."""

    suits: Callable[[], bool]  # Whether it is still the right code for them.
    run: Callable[[], Failure | None]
    observe: Callable[[float], None]  # Takes the seconds of each run.


class Dispatcher:
    """Chooses the code for each launch of a kernel, and runs it.

    Callers take turns, except that launches which do not use the heap may overlap.
    """

    def __init__(
        self, vm: VirtualMachine, method: JavaMethod, code: CompiledCode | None = None
    ) -> None:
        self._vm = vm
        self._method = method
        self._general = Request(method.reference, is_kernel=True)
        self.latest = Version(vm, method, code, self._general) if code and code.kernels else None

    def version(self, report: LaunchReport) -> Version:
        """Return code that knows all the heap's classes. Compiling pins what the heap holds."""
        if self.latest is None or not self.is_current(self.latest):
            self.latest = self._compile(self._general, report)
        return self.latest

    def is_current(self, version: Version) -> bool:
        return self._vm.heap.instantiated.keys() <= version.world

    def run(self, version: Version, launch: Launch) -> Failure | None:
        """Run a launch, and return how its lowest failing work-item ended, if any failed.

        The kernel may allocate up to `heap.limit`. No object that was there before moves. The heap
        then has all the changes, and its `dirty_cards` tell where references were stored. Pushing
        and pulling the launch's own buffers is left to the caller.
        """
        report, device = launch.report, launch.device
        specializer = version.specializers.get(device) or self._add_specializer(version, device)
        if version.signature.uses_groups and not launch.grid.group:
            launch.grid = with_default_group(launch.grid)
        is_inspected = launch.check_races or launch.trace is not None
        if is_inspected and not device.capabilities.inspects:
            what = "checking for races" if launch.check_races else "tracing"
            raise ValueError(f"{what} needs the sim device, not {device.name}")
        if not is_inspected or version.signature.is_sized_by_launch:
            version = specializer.version(launch.grid, launch.bits, report) or version
        if version.uses_heap:
            failure = self._run_with_heap(version, launch)
        else:
            failure = self._run(version, launch, None)
        specializer.observe(launch.count, report.kernel_seconds)
        return failure

    def repeater(
        self, general: Version, launch: Launch, carried: Sequence[Buffer]
    ) -> Repeater | None:
        """Return a quick way to run a launch again, which `run` has just finished, if there is one.

        The launch's `bits` may change, but for those of the heap. The heap itself must not. Each
        run takes the `carried` buffers to the device and back.
        """
        device, grid, count, bits = launch.device, launch.grid, launch.count, launch.bits
        specializer = general.specializers[device]
        chosen = specializer.settled(grid, bits) or [None]
        version = chosen[0] or general
        if version.uses_heap and (version.based or version.signature.writes_heap):
            return None
        loaded = version.loaded.get(device)
        if not (loaded and count and (run := loaded.repeater(grid, bits, carried))):
            return None
        observe = partial(specializer.observe, count)
        return Repeater(lambda: specializer.settled(grid, bits) == chosen, run, observe)

    def _add_specializer(self, general: Version, device: Device) -> Specializer[Version]:
        def compile(facts: LaunchFacts, report: LaunchReport) -> Version | None:
            special = self._compile(
                replace(self._general, variant_of=general.code, facts=facts), report
            )
            # The arguments are placed already, so it must want them in the same places.
            same = special.signature.flat_arrays == general.signature.flat_arrays
            return special if same else None

        enabled = "specialization" not in self._vm.options.disable
        lines = general.code.hsail.count("\n")
        specializer = Specializer(
            general.signature, lines, enabled, device.capabilities.tiles, compile
        )
        return general.specializers.setdefault(device, specializer)

    def _run_with_heap(self, version: Version, launch: Launch) -> Failure | None:
        heap = DeviceHeap(self._vm.heap, launch.device, version.signature)
        if heap.needs_base and not version.based:
            general = version.request.variant_of or version.code
            request = replace(version.request, variant_of=general, based=True)
            version.based = self._compile(request, launch.report)
            heap = DeviceHeap(self._vm.heap, launch.device, version.signature)  # It may have grown.
        if heap.needs_base and version.based:
            version = version.based
        base = launch.bits[HEAP] = heap.buffer.address
        launch.bits |= {slot: handle and base + handle for slot, handle in launch.handles.items()}
        launch.buffers += heap.buffer, heap.cards
        try:
            failure = self._run(version, launch, heap)
            heap.finish(failure.exception if failure else NULL)
        except BaseException:
            heap.abandon()
            raise
        launch.report.bytes_copied += heap.bytes_copied
        return failure

    def _compile(self, request: Request, report: LaunchReport) -> Version:
        with self._vm.lock:
            start = perf_counter()
            version = Version(self._vm, self._method, request_code(self._vm, request), request)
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

            inspector = Inspector(launch, version, self._method.parameter_names, heap)
        if signature.record_size:
            dispatch = partial(loaded.dispatch, launch, inspector)
            return Batches(self._vm, device, signature, heap).run(
                launch.grid, launch.bits, dispatch
            )
        return loaded.dispatch(launch, inspector, signature.grid_size or launch.count)


def _warn_of_lock(where: str, check_races: bool) -> None:
    message = f"{where} takes a lock, so the work-items run one at a time"
    message += ", and are not checked for races" if check_races else ""
    warn_caller(message)
