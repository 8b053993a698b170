"""What a graal_py.bridge.Engine calls to have a launch run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import TYPE_CHECKING

import jpype

from graal_py.errors import DeviceError, Error
from graal_py.meta.exceptions import Reason
from graal_py_hotspot_hsail.jvm.machine import Java, bridge_class

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.jvm.kernel import LiveKernel
    from graal_py_hotspot_hsail.jvm.scratch import Scratch
    from graal_py_hotspot_hsail.options import Options
    from graal_py_hsail.devices.interface import Device


@dataclass
class Host:
    """The compiler and the device are loaded at the first launch, since there may be none."""

    open_device: Callable[[], Device]
    options: Options
    heap_size: int | None = None
    check_races: bool = False
    trace: int | None = None
    shares_statics: bool = True  # If not, the interpreter initialises the user's classes.
    # Whether the JVM runs what is refused. That is then better than meeting a device's limit.
    can_fall_back: bool = False
    refuses_locks: bool = False

    kernels: dict[int, LiveKernel] = field(default_factory=dict, init=False)
    error: Exception | None = field(default=None, init=False)  # Behind the latest refusal.
    _scratch: Scratch | None = field(default=None, init=False)

    def engine(self) -> Java:
        return bridge_class("Engine")(jpype.JProxy(bridge_class("Engine$Host"), inst=self))

    def launch(self, number: int, classes: Java, request: Java) -> None:
        try:
            self._launch(int(number), classes, request)
        except bridge_class("Refusal") as refusal:
            request.refusal = refusal.getMessage()
        except Exception as error:  # Even after a fault of ours, the JVM can still run the job.
            self.error = error
            request.refusal = (
                str(error) if isinstance(error, Error) else f"internal error: {error!r}"
            )

    def _launch(self, number: int, classes: Java, request: Java) -> None:
        from graal_py_hotspot_hsail.jvm.kernel import LiveKernel
        from graal_py_hotspot_hsail.jvm.scratch import Scratch
        from graal_py_hotspot_hsail.jvm.transfer import Transfer
        from graal_py_hotspot_hsail.launch.launch import Launch
        from graal_py_hsail.devices.grid import line

        start = perf_counter()
        launch = Launch(self.open_device(), line(int(request.count)))
        launch.check_races, launch.trace, report = self.check_races, self.trace, launch.report
        if (kernel := self.kernels.get(number)) is None:
            kernel = LiveKernel(classes, request.recipe, self.options, self.shares_statics)
            kernel.vm.may_intern = not self.can_fall_back
            self.kernels[number] = kernel
            report.compile_seconds = perf_counter() - start
        is_done = False
        if prepared := kernel.prepare(request, report):
            version, objects = prepared
            if self.refuses_locks and (where := version.signature.locked_at):
                raise DeviceError(f"{where} takes a lock, so a device would run one item at a time")
            self._scratch = self._scratch or Scratch()
            transfer = Transfer(kernel, version, objects, launch, self._scratch)
            try:
                transfer.copy_in(self.heap_size)
                failure = kernel.dispatcher.run(version, launch)
                if failure and self.can_fall_back:
                    _check_limits(kernel.vm.sites[failure.site].cause)
                if is_done := not kernel.awaits_class(failure):
                    transfer.write_back(failure, request)
            finally:
                transfer.close()
        copying = perf_counter() - start - report.compile_seconds - report.kernel_seconds
        times = report.compile_seconds, copying, report.kernel_seconds
        request.report(is_done, launch.device.name, *times, report.bytes_copied)


def _check_limits(cause: object) -> None:
    if cause in (Reason.OUT_OF_MEMORY, Reason.STACK_OVERFLOW):
        what = "heap" if cause is Reason.OUT_OF_MEMORY else "stack"
        raise DeviceError(f"a work-item needs more than the device's {what}")
