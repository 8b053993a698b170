"""A Launch describes one launch of a kernel, from the binding of its arguments to its end."""

from __future__ import annotations

from dataclasses import dataclass, field

from graal_py_hotspot_hsail.compiler.signature import Slot
from graal_py_hotspot_hsail.launch.report import LaunchReport
from graal_py_hsail.devices.grid import Grid
from graal_py_hsail.devices.interface import Buffer, Device


@dataclass(slots=True)
class Launch:
    """Says where a kernel is to run and on what. A `Binder` fills in the arguments."""

    device: Device
    grid: Grid
    report: LaunchReport = field(default_factory=LaunchReport)
    bits: dict[Slot, int] = field(default_factory=dict)  # Unsigned, as the device takes them.
    buffers: list[Buffer] = field(default_factory=list)  # The flat arrays' memory.
    # The references, null included. They become bits once the heap has an address.
    handles: dict[Slot, int] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)  # Of objects in the heap, for messages.
    check_races: bool = False  # This and `trace` need a device that inspects.
    trace: int | None = None  # The work-item whose steps are printed.

    @property
    def count(self) -> int:
        """Count the work-items. The kernel's last parameter takes their flattened ids."""
        return self.grid.count
