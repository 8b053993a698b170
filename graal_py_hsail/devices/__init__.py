"""The devices that run HSAIL. They know no Java."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graal_py_hsail.devices.interface import Device

# Imported on first use: NumPy and LLVM each take longer to load than a kernel to compile.
_PACKAGES = {"sim": "simulator", "cpu": "cpu", "cuda": "cuda"}
DEVICE_NAMES = tuple(_PACKAGES)


@cache
def open_device(name: str) -> Device:
    """The process's one device of that name. Raises DeviceError if it cannot run here."""
    if name not in _PACKAGES:
        raise ValueError(f"unknown device {name!r}; the devices are {', '.join(DEVICE_NAMES)}")
    device: Device = import_module(f"{__name__}.{_PACKAGES[name]}.device").open_device()
    return device
