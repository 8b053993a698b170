"""Serves a JVM's requests, in a child process of that JVM or in the JVM's own process."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from graal_py.classfile.jdk import JDK
from graal_py.errors import DeviceError
from graal_py_hotspot_hsail.jvm.channel import Ask, JvmConnection
from graal_py_hotspot_hsail.jvm.wire import Plain
from graal_py_hotspot_hsail.options import Options
from graal_py_hsail.devices import open_device

if TYPE_CHECKING:
    from graal_py_hsail.devices.interface import Device

# A request named "copying.launch" goes to the method `launch` of the handler "copying". A handler
# is imported and made at its first request, from the CompilerService and the way to ask the JVM.
_HANDLERS = {
    "copying": f"{__package__}.copying.requests:CopyRequests",
    "inplace": f"{__package__}.inplace.requests:InPlaceRequests",
    "mirror": f"{__package__}.mirror.requests:MirrorRequests",
    "devices": f"{__name__}:DeviceRequests",
}


@dataclass
class CompilerService:
    """Holds the settings under which a JVM's kernels are compiled and launched."""

    jdk: JDK
    options: Options
    heap_size: int | None = None
    check_races: bool = False
    trace: int | None = None
    shares_statics: bool = True  # If not, the interpreter initialises the user's classes.
    open_device: Callable[[str], Device] = open_device

    _handlers: dict[str, object] = field(default_factory=dict, init=False)

    def serve(self, connection: JvmConnection) -> None:
        def handle(request: str, *arguments: Plain) -> Plain:
            name, method = request.split(".")
            if name not in self._handlers:
                self._handlers[name] = resolve_name(_HANDLERS[name])(self, connection.ask)
            return getattr(self._handlers[name], method)(*arguments)

        try:
            connection.serve(handle)
        finally:
            self._handlers.clear()


class DeviceRequests:
    """Tells the JVM which devices there are."""

    def __init__(self, service: CompilerService, ask: Ask) -> None:
        self._service = service

    def is_present(self, name: str) -> bool:
        try:
            self._service.open_device(name)
        except DeviceError:
            return False
        return True
