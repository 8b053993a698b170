"""Describes where and how a kernel test runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from graal_py.classfile.jdk import JDK
from graal_py_hotspot_hsail.options import Options
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.interface import Device


@dataclass(frozen=True)
class Setting:
    """A setting is a device, a JDK and options. It is pickled on its way to the worker."""

    name: str  # For the case's id.
    device: str
    jdk: JDK
    options: Options
    heap_size: int | None = None
    check_races: bool = False
    shares_statics: bool = True  # If not, static fields start as they do under `graal_py.compile`.
    open_device: Callable[[str], Device] = open_device
