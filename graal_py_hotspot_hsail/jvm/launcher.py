"""Runs `Kernel.launch` for a script that has started a JVM with JPype and passes its objects."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Iterator

import jpype

from graal_py.errors import DeviceError, JavaException, StackFrame
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.jvm.channel import RefusedByJvm
from graal_py_hotspot_hsail.jvm.embedded import EmbeddedCompiler
from graal_py_hotspot_hsail.jvm.machine import Java, java_class, java_extents, live_jdk, python_text
from graal_py_hotspot_hsail.jvm.service import CompilerService
from graal_py_hotspot_hsail.jvm.values import JavaValues, kernel_loader
from graal_py_hotspot_hsail.launch.report import LaunchReport
from graal_py_hotspot_hsail.options import Options
from graal_py_hotspot_hsail.python.request import (
    check_trace,
    checked_heap_size,
    checked_range,
)
from graal_py_hsail.devices.interface import Device


def java_objects(values: tuple[object, ...]) -> Iterator[Java]:
    """Yield the JPype objects among some arguments, and in those that are lists."""
    for value in values:
        for item in value if isinstance(value, list | tuple) else (value,):
            if isinstance(item, jpype.JObject):
                yield item


class LiveLauncher:
    """Compiles the method again, against the JVM's own classes and static fields."""

    def __init__(self, method: JavaMethod, options: Options, first: tuple[object, ...]) -> None:
        self._method = method
        loaders = (value.getClass().getClassLoader() for value in java_objects(first))
        script = jpype.JClass("org.jpype.JPypeContext").getInstance().getClassLoader()
        self._loader = kernel_loader(method, next(filter(None, loaders), script))
        self._service = CompilerService(live_jdk(), options)
        self._compiler = EmbeddedCompiler(self._service)
        weakref.finalize(self, self._compiler.engine.close).atexit = False
        self._lock = threading.Lock()

    def launch(
        self,
        n: object,
        args: tuple[object, ...],
        device: Device,
        heap_size: int | None,
        check_races: bool,
        trace: int | None,
        group: object,
    ) -> LaunchReport:
        service, values = self._service, JavaValues(self._loader)
        launch = values.call(self._method, n, values.arguments(self._method, n, args)).toLaunch()
        if heap_size is not None:
            heap_size = checked_heap_size(heap_size, service.options)
        if trace is not None:
            check_trace(trace, int(launch.count))
        trip, connection = java_class("copying.Trip")(device.name), self._compiler.connection
        grid = checked_range(n if self._method.parameters[-1] == "I" else int(launch.count), group)
        trip.extents = java_extents(grid)
        with self._lock:
            service.open_device, connection.error = lambda name: device, None
            service.heap_size, service.check_races, service.trace = heap_size, check_races, trace
            try:
                self._compiler.engine.run(launch, trip)
            except java_class("bridge.Refusal") as refusal:
                error = None if isinstance(connection.error, RefusedByJvm) else connection.error
                raise error or DeviceError(python_text(refusal.getMessage())) from None
        values.copy_back()
        if (thrown := trip.thrown) is not None:
            raise _exception(thrown, int(trip.workItem)) from thrown
        seconds = trip.compileSeconds, trip.copySeconds, trip.kernelSeconds
        compiling, copying, running = map(float, seconds)
        return LaunchReport(compiling, copying, running, int(trip.bytesCopied))


def _exception(thrown: Java, work_item: int) -> JavaException:
    def text(string: Java) -> str | None:
        return None if string is None else python_text(string)

    frames = [
        StackFrame(
            str(f.getClassName()),
            str(f.getMethodName()),
            text(f.getFileName()),
            int(f.getLineNumber()) if f.getLineNumber() > 0 else None,
        )
        for f in thrown.getStackTrace()
    ]
    return JavaException(
        str(thrown.getClass().getName()), text(thrown.getMessage()), work_item, frames
    )
