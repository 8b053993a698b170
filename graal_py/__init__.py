"""graal-py compiles Java bytecode to HSAIL, and runs that on a simulator, the CPU or a GPU.

The names in `__all__` are the public interface. Every module below is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from graal_py.version import __version__

if TYPE_CHECKING:
    from graal_py.errors import CompileError, DeviceError, Error, JavaException, StackFrame
    from graal_py_hotspot_hsail.elementwise.function import Vectorized, vectorize
    from graal_py_hotspot_hsail.kernel import Kernel, compile
    from graal_py_hotspot_hsail.launch.report import LaunchReport
    from graal_py_hotspot_hsail.python.objects import JavaObject
    from graal_py_hotspot_hsail.tooling.survey import Method, MethodGraph, methods
    from graal_py_hsail.devices import release_memory
    from graal_py_hsail.devices.gpu.arrays import DeviceArray, to_device

__all__ = [
    "CompileError",
    "DeviceArray",
    "DeviceError",
    "Error",
    "JavaException",
    "JavaObject",
    "Kernel",
    "LaunchReport",
    "Method",
    "MethodGraph",
    "StackFrame",
    "Vectorized",
    "__version__",
    "compile",
    "methods",
    "release_memory",
    "to_device",
    "vectorize",
]

# Imported on first use, so that the lower layers stay usable without the upper ones.
_HOMES = {
    "graal_py.errors": ("CompileError", "DeviceError", "Error", "JavaException", "StackFrame"),
    "graal_py_hotspot_hsail.elementwise.function": ("Vectorized", "vectorize"),
    "graal_py_hotspot_hsail.kernel": ("Kernel", "compile"),
    "graal_py_hotspot_hsail.python.objects": ("JavaObject",),
    "graal_py_hotspot_hsail.launch.report": ("LaunchReport",),
    "graal_py_hotspot_hsail.tooling.survey": ("Method", "MethodGraph", "methods"),
    "graal_py_hsail.devices": ("release_memory",),
    "graal_py_hsail.devices.gpu.arrays": ("DeviceArray", "to_device"),
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # A type checker would take any name for valid.

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'graal_py' has no attribute {name!r}")
