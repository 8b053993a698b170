"""`Kernel.launch`, for a script that has started a JVM with JPype and passes objects from it."""

from __future__ import annotations

import threading
from collections.abc import Iterator

import jpype

from graal_py.errors import DeviceError, JavaException, StackFrame
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.jvm.host import Host
from graal_py_hotspot_hsail.jvm.machine import Java, bridge_class, python_text
from graal_py_hotspot_hsail.jvm.values import JavaValues, kernel_loader
from graal_py_hotspot_hsail.launch.report import LaunchReport
from graal_py_hotspot_hsail.options import Options
from graal_py_hotspot_hsail.python.request import (
    check_trace,
    checked_heap_size,
)
from graal_py_hsail.devices.interface import Device


def java_objects(values: tuple[object, ...]) -> Iterator[Java]:
    """Among some arguments, and in those that are lists."""
    for value in values:
        for item in value if isinstance(value, list | tuple) else (value,):
            if isinstance(item, jpype.JObject):
                yield item


class LiveLauncher:
    """The method is compiled again, against the JVM's own classes and static fields."""

    def __init__(self, method: JavaMethod, options: Options, first: tuple[object, ...]) -> None:
        self._method = method
        loaders = (value.getClass().getClassLoader() for value in java_objects(first))
        script = jpype.JClass("org.jpype.JPypeContext").getInstance().getClassLoader()
        self._loader = kernel_loader(method, next(filter(None, loaders), script))
        self._device: Device
        self._host = Host(lambda: self._device, options)
        self._engine = self._host.engine()
        self._lock = threading.Lock()

    def launch(
        self,
        n: object,
        args: tuple[object, ...],
        device: Device,
        heap_size: int | None,
        check_races: bool,
        trace: int | None,
    ) -> LaunchReport:
        host, values = self._host, JavaValues(self._loader)
        launch = values.call(self._method, n, values.arguments(self._method, n, args)).toLaunch()
        if heap_size is not None:
            heap_size = checked_heap_size(heap_size, host.options)
        if trace is not None:
            check_trace(trace, int(launch.count))
        with self._lock:
            self._device, host.error = device, None
            host.heap_size, host.check_races, host.trace = heap_size, check_races, trace
            try:
                self._engine.run(launch)
            except bridge_class("Refusal") as refusal:
                raise host.error or DeviceError(python_text(refusal.getMessage())) from None
        values.copy_back()
        if (thrown := launch.thrown) is not None:
            raise _exception(thrown, int(launch.workItem)) from thrown
        compiling, copying = float(launch.compileSeconds), float(launch.copySeconds)
        return LaunchReport(
            compiling, copying, float(launch.kernelSeconds), int(launch.bytesCopied)
        )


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
