"""Implements the `sim` device, which cuts a launch into batches."""

from __future__ import annotations

import os
from threading import Lock

import numpy as np

from graal_py.errors import DeviceError
from graal_py_hsail.asm.module import Module
from graal_py_hsail.devices.capabilities import HOST_GROUP_MEMORY, Capabilities
from graal_py_hsail.devices.host_functions import check_imports
from graal_py_hsail.devices.interface import (
    Buffer,
    Bytes,
    Device,
    Dispatch,
    Executable,
)
from graal_py_hsail.devices.simulator.batch import Batch
from graal_py_hsail.devices.simulator.faults import Fault
from graal_py_hsail.devices.simulator.inspection import InspectedRoutine
from graal_py_hsail.devices.simulator.layout import MAPPED_BIAS, Layout, buffer_regions
from graal_py_hsail.devices.simulator.memory import AddressSpace
from graal_py_hsail.devices.simulator.positions import Positions
from graal_py_hsail.devices.simulator.routine import Routine
from graal_py_hsail.devices.simulator.scheduler import STACK_BUDGET, Scheduler
from graal_py_hsail.devices.source import refuse_array_kernargs

# Enough to hide the cost of a NumPy call, and few enough for the operands to stay in the cache.
MAX_LANES = 8192
_DEFAULT_GROUP_SIZE = 256
_MAX_GROUP_SIZE = 1 << 20  # A whole group is in flight at once.


class Simulator(Device):
    name = "sim"
    capabilities = Capabilities(
        inspects=True,
        places_memory=True,
        max_workgroup_size=_MAX_GROUP_SIZE,
        max_group_memory=HOST_GROUP_MEMORY,
    )

    def __init__(self) -> None:
        self._lock = Lock()  # Launches take turns, or atomics on shared buffers would not be so.
        os.register_at_fork(after_in_child=self._end_turn)

    def _end_turn(self) -> None:
        """Release the lock if a fork has left behind the thread that held it."""
        if self._lock.locked():
            self._lock.release()

    @property
    def description(self) -> str:
        return f"a simulator that checks every step, on NumPy {np.__version__}"

    def load(self, module: Module) -> Executable:
        return _SimulatedModule(module, self._lock)

    def map(self, name: str, host: Bytes) -> Buffer:
        return Buffer(name, host, host.ctypes.data + MAPPED_BIAS)

    def map_at(self, name: str, host: Bytes, address: int) -> Buffer:
        return Buffer(name, host, address)


class _SimulatedModule(Executable):
    def __init__(self, module: Module, lock: Lock) -> None:
        check_imports(module)
        self._module = module
        self._lock = lock
        self._layout = Layout(module)
        self._scheduler = Scheduler(module, self._layout)
        self._inspecting = Scheduler(module, self._layout, InspectedRoutine)

    def launch(self, dispatch: Dispatch) -> None:
        refuse_array_kernargs(kernel := dispatch.find_kernel(self._module))
        memory = AddressSpace(
            self._layout.regions
            + self._layout.kernarg_regions(kernel, dispatch.arguments)
            + buffer_regions(dispatch.buffers)
        )
        group = dispatch.find_group(kernel, _MAX_GROUP_SIZE)
        group = group or dispatch.grid.fitting_group(1 if dispatch.serial else _DEFAULT_GROUP_SIZE)
        positions = Positions(dispatch.grid, group)
        scheduler = self._inspecting if dispatch.inspection else self._scheduler
        with self._lock, np.errstate(all="ignore"):
            routine = scheduler.routine(kernel.name)
            batch_size = self._batch_size(routine, positions.group_volume)
            for start in range(0, positions.place_count, batch_size):
                span = range(start, min(start + batch_size, positions.place_count))
                work_items = positions.taken(span)
                try:
                    batch = Batch(dispatch, positions, span, self._layout, memory)
                    for together in work_items[:, None] if dispatch.serial else [work_items]:
                        scheduler.run(routine, batch, together)
                except Fault as fault:  # One that no instruction is to blame for.
                    raise DeviceError(str(fault)) from None

    def _batch_size(self, kernel: Routine, group_size: int) -> int:
        private = kernel.footprint + 2 * sum(v.size for v, _ in self._layout.private)
        per_group = private * group_size + 2 * sum(v.size for v, _ in self._layout.group)
        groups = min(MAX_LANES // group_size, STACK_BUDGET // max(per_group, 1))
        return max(groups, 1) * group_size


def open_device() -> Device:
    return Simulator()
