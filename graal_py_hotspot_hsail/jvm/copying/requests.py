"""Serves the requests of a graal_py.copying.Engine."""

from __future__ import annotations

from time import perf_counter

from graal_py.errors import CompileError, DeviceError
from graal_py.meta.exceptions import Reason
from graal_py_hotspot_hsail.compiler.sites import Site
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.copying.kernel import LiveKernel
from graal_py_hotspot_hsail.jvm.copying.shared_memory import Scratch
from graal_py_hotspot_hsail.jvm.copying.transfer import CopiedLaunch
from graal_py_hotspot_hsail.jvm.copying.vm import STACK_LIMIT, Purpose
from graal_py_hotspot_hsail.jvm.service import CompilerService
from graal_py_hotspot_hsail.launch.launch import Launch
from graal_py_hotspot_hsail.launch.ranges import range_grid
from graal_py_hotspot_hsail.launch.report import LaunchReport

# The seconds spent on compiling and in the kernel, and the bytes copied.
_Costs = tuple[float, float, int]
_Extents = list[list[int]]  # As a graal_py.copying.Trip has them.


class CopyRequests:
    """Keeps the JVM's kernels by their numbers. Each public method is a request."""

    def __init__(self, service: CompilerService, ask: Ask) -> None:
        self._service, self._ask = service, ask
        self._kernels: dict[int, LiveKernel] = {}
        self._scratch = Scratch()

    def compile(
        self, number: int, purpose: str, device: str, count: int, extents: _Extents
    ) -> _Costs:
        """Make a kernel ready for a device, without running it."""
        report, start = LaunchReport(), perf_counter()
        version, _ = self._kernel(number, purpose).prepare(report)
        version.load(self._service.open_device(device), report)
        return perf_counter() - start, 0.0, 0

    def launch(
        self, number: int, purpose: str, device: str, count: int, extents: _Extents
    ) -> _Costs:
        """Make one attempt at a launch. If nothing is committed, the JVM initialises classes."""
        service, start = self._service, perf_counter()
        launch = Launch(service.open_device(device), range_grid(*extents or [[count]]))
        launch.check_races, launch.trace, report = service.check_races, service.trace, launch.report
        kernel = self._kernel(number, purpose)
        report.compile_seconds = perf_counter() - start
        version, walk = kernel.prepare(report)
        if version.signature.uses_range and not extents:
            hint = "start the work-items with Range.forEach"
            raise CompileError("a stream's function calls Work, which throws there", hint=hint)
        if not walk.awaits_initializers:
            copied = CopiedLaunch(kernel, version, walk, launch, self._scratch)
            try:
                copied.copy_in(service.heap_size)
                failure = kernel.dispatcher.run(version, launch)
                if failure and kernel.vm.purpose is not Purpose.SOLE:
                    _check_limits(kernel.vm.sites[failure.site])
                if not kernel.needs_other_code(failure):
                    copied.write_back(failure)
            finally:
                copied.close()
        return report.compile_seconds, report.kernel_seconds, report.bytes_copied

    def modules(self) -> list[str]:
        versions = (kernel.dispatcher.latest for kernel in self._kernels.values())
        return [version.code.hsail for version in versions if version]

    def _kernel(self, number: int, purpose: str) -> LiveKernel:
        if number not in self._kernels:
            self._kernels[number] = LiveKernel(self._service, self._ask, Purpose[purpose])
        return self._kernels[number]


def _check_limits(site: Site) -> None:
    if site.cause is Reason.OUT_OF_MEMORY:
        raise DeviceError("a work-item needs more than the device's heap")
    if site.message == STACK_LIMIT:
        raise DeviceError(STACK_LIMIT)
