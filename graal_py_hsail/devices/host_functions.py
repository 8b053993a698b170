"""Lists the host's C functions that a module may call. Each takes doubles and has no effect."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import TYPE_CHECKING

from graal_py.errors import DeviceError

if TYPE_CHECKING:
    from graal_py_hsail.asm.module import Module

# By name: the number of parameters, and what finds the address once a module needs it.
PROVIDED: dict[str, tuple[int, Callable[[], int]]] = {}


def check_imports(module: Module) -> None:
    """Raise DeviceError unless the host has each function that a module only declares."""
    for name, function in module.imports.items():
        if name not in PROVIDED or len(function.parameters) != PROVIDED[name][0]:
            raise DeviceError(f"the module calls &{name}, which neither it nor the host defines")


def host_function(name: str) -> Callable[..., float]:
    count, find_address = PROVIDED[name]
    return ctypes.CFUNCTYPE(*[ctypes.c_double] * (1 + count))(find_address())
