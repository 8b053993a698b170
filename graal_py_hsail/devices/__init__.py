"""The devices run HSAIL, and know no Java."""

from __future__ import annotations

import re
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graal_py_hsail.devices.interface import Device

# Imported on first use: NumPy and LLVM each take longer to load than a kernel to compile.
_PACKAGES = {"sim": "simulator", "cpu": "cpu", "cuda": "cuda"}
DEVICE_NAMES = tuple(_PACKAGES)

_opened: dict[str, Device] = {}


def device_name(text: str) -> str:
    """Return a device's usual name, or raise ValueError. That of `cuda:0` is `cuda`."""
    if isinstance(text, str) and (card := re.fullmatch(r"cuda:([0-9]{1,9})", text)):
        return card_name(int(card[1]))
    if text not in _PACKAGES:
        known = f"{', '.join(DEVICE_NAMES)}, and cuda:1 and so on for further GPUs"
        raise ValueError(f"unknown device {text!r}; the devices are {known}")
    return text


def card_name(ordinal: int) -> str:
    """Return the name of the device for the GPU with that number."""
    return f"cuda:{ordinal}" if ordinal else "cuda"


def open_device(name: str) -> Device:
    """Return the process's one device of that name, or raise DeviceError if it cannot run here."""
    if name in _opened or (name := device_name(name)) in _opened:
        return _opened[name]
    kind, *card = name.split(":")
    device = import_module(f"{__name__}.{_PACKAGES[kind]}.device").open_device(*map(int, card))
    return _opened.setdefault(name, device)


def release_memory() -> None:
    """Give the GPU's idle memory back, so that other libraries can have it.

    Arrays that are still in use keep theirs. If no GPU has been used, nothing happens.
    """
    for device in list(_opened.values()):
        device.release_memory()
