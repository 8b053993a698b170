"""The devices run HSAIL, and know no Java."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graal_py_hsail.devices.interface import Device

# Imported on first use: NumPy and LLVM each take longer to load than a kernel to compile.
_PACKAGES = {"sim": "simulator", "cpu": "cpu", "cuda": "cuda"}
DEVICE_NAMES = tuple(_PACKAGES)

_opened: dict[str, Device] = {}


def open_device(name: str) -> Device:
    """Return the process's one device of that name, or raise DeviceError if it cannot run here."""
    if name in _opened:
        return _opened[name]
    if name not in _PACKAGES:
        raise ValueError(f"unknown device {name!r}; the devices are {', '.join(DEVICE_NAMES)}")
    device = import_module(f"{__name__}.{_PACKAGES[name]}.device").open_device()
    return _opened.setdefault(name, device)


def release_memory() -> None:
    """Give the GPU's idle memory back, so that other libraries can have it.

    Arrays that are still in use keep theirs. If no GPU has been used, nothing happens.
    """
    for device in list(_opened.values()):
        device.release_memory()
