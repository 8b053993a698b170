"""Implements the `cpu` device, which spreads a launch over threads."""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from graal_py.errors import DeviceError
from graal_py.rounding import align
from graal_py.tiles import SIMD_STRIP, TileLimits
from graal_py_hsail.asm.module import Module
from graal_py_hsail.devices.capabilities import HOST_GROUP_MEMORY, Capabilities
from graal_py_hsail.devices.cores import usable_cores
from graal_py_hsail.devices.cpu.buffers import HostBuffer, allocate_group_memory, place
from graal_py_hsail.devices.cpu.group_memory import MAX_FIBERS, GroupMemory
from graal_py_hsail.devices.cpu.interrupts import watchdog
from graal_py_hsail.devices.cpu.native import (
    DEFAULT_GROUP_SIZE,
    Groups,
    KernelImage,
    NativeKernel,
    NativeLaunch,
)
from graal_py_hsail.devices.cpu.race import race
from graal_py_hsail.devices.cpu.workers import Workers
from graal_py_hsail.devices.host_functions import check_imports
from graal_py_hsail.devices.interface import (
    Buffer,
    Bytes,
    Device,
    Dispatch,
    Executable,
    address_of,
    locate_on_host,
)
from graal_py_hsail.devices.llvm.disk_cache import CachedModule
from graal_py_hsail.devices.llvm.outline import ModuleOutline
from graal_py_hsail.devices.llvm.processor import Processor

if TYPE_CHECKING:
    from graal_py_hsail.devices.llvm.layout import ModuleLayout

_MAX_WORKGROUP_SIZE = 1 << 20
_LONGEST_CHUNK = 1 << 30
_CHUNKS_PER_THREAD = 64  # Many, since work-items may differ widely in cost.
_WORTH_SHARING = 100e-6  # Seconds. Waking a worker and waiting for it takes about half of this.
_NOT_WORTH_SHARING = 1 << 20  # Instructions, which in lanes take less than that.
_TRIAL_SHARE = 8  # A launch that should be short is timed on one part in so many.

_WORKERS = Workers()


def open_device() -> Device:
    return CpuDevice(Processor.host())


class CpuDevice(Device):
    name = "cpu"
    # Columns are side by side already, as lanes.
    capabilities = Capabilities(
        places_memory=True,
        tiles=TileLimits(rows=4, fewest=4096, strip=SIMD_STRIP),
        max_workgroup_size=_MAX_WORKGROUP_SIZE,
        max_group_memory=HOST_GROUP_MEMORY,
    )

    def __init__(self, processor: Processor) -> None:
        self._processor = processor

    @property
    def description(self) -> str:
        processor = self._processor
        return f"{processor.name}, {usable_cores()} cores, {processor.vector_bits}-bit vectors"

    def load(self, module: Module) -> Executable:
        return _CpuExecutable(CachedModule(module), self._processor)

    def load_text(self, text: str) -> Executable:
        return _CpuExecutable(CachedModule(text), self._processor)

    def locate(self, array: Any, dtype: np.dtype[Any]) -> tuple[int, int]:
        return locate_on_host(array, dtype)

    def map(self, name: str, host: Bytes) -> Buffer:
        return HostBuffer(name, host, address_of(host))

    def map_at(self, name: str, host: Bytes, address: int) -> Buffer | None:
        return place(name, host, address)


class _KernelVersions:
    """Holds a kernel's code for one kind of grid, and what launches have shown of its speed."""

    def __init__(self, image: KernelImage, serial: Callable[[], KernelImage], is_hot: bool) -> None:
        self.code = NativeKernel(image)
        self._finalize_serial = serial
        # A kernel that is compiled for one grid is hot, and so is worth a race.
        self.rival = self.serial if is_hot and image.plan.is_doubtful else None
        self.seconds_per_item = math.inf  # At the last launch.
        self.never_shared = max(image.plan.lanes, _NOT_WORTH_SHARING // image.plan.cost)

    @cached_property
    def serial(self) -> NativeKernel:
        """Give the version that runs one work-item at a time."""
        return self.code if self.code.plan.lanes == 1 else NativeKernel(self._finalize_serial())


class _CpuExecutable(Executable):
    def __init__(self, source: CachedModule, processor: Processor) -> None:
        self._source, self._processor = source, processor
        self._watchdog = watchdog()
        outline, images = source.finalized(_finalize_module, processor)
        check_imports(outline.module)
        self._outline = outline
        self._globals = _aligned(outline.globals_size, outline.alignment)
        self._globals[:] = np.frombuffer(outline.initial_globals(), np.uint8)
        self._globals_address = self._globals.ctypes.data
        self._needs_memory = bool(outline.private_size(1) or outline.group_size)
        # By name, by the rank of the grids that they are for, and by their groups if those matter.
        self._kernels: dict[tuple[str, int, Groups | None], _KernelVersions] = {}
        self._spare_memory: dict[int, list[Bytes]] = defaultdict(list)  # By its number of fibers.
        for name, image in images.items():
            self._add_kernel(name, 1, None, image)

    def _add_kernel(
        self, name: str, rank: int, groups: Groups | None, image: KernelImage | None = None
    ) -> _KernelVersions:
        def finalize(serial: bool) -> KernelImage:
            return self._source.finalized(_finalize, name, self._processor, rank, groups, serial)

        is_hot = bool(self._outline.module.functions[name].max_grid_size)
        versions = _KernelVersions(image or finalize(False), partial(finalize, True), is_hot)
        self._kernels[name, rank, groups] = versions
        return versions

    def launch(self, dispatch: Dispatch) -> None:
        versions, code, launch, size = self._prepare(dispatch)
        if size > versions.never_shared and not dispatch.serial:
            launch.in_use = self, dispatch  # A second Ctrl-C leaves workers behind.
            self._run_parallel(versions, launch, size)
        elif size:
            memory = self._thread_memory(code, launch)
            self._watchdog.run(code.run_range, launch, memory, 0, size)
        if code.plan.waits:  # After an exception it is not kept, since a worker may still use it.
            self._spare_memory[code.plan.gangs] += launch.borrowed
        if launch.overflowed:
            raise DeviceError(f"calls are nested more than {dispatch.call_depth} deep")

    def repeater(self, dispatch: Dispatch) -> Callable[[Iterable[int]], None] | None:
        grid = dispatch.grid
        if len(grid.size) > 1 or grid.group or self._outline.works_in_groups(dispatch.kernel):
            return None  # The cost is known only for a range of single work-items.
        _, code, launch, size = self._prepare(dispatch)
        if not 0 < size * code.plan.cost <= _NOT_WORTH_SHARING:
            return None
        memory = self._thread_memory(code, launch)

        def repeat(arguments: Iterable[int]) -> None:
            launch.kernargs = code.kernargs.pack(*arguments)
            self._watchdog.run(code.run_range, launch, memory, 0, size)

        return repeat

    def _prepare(
        self, dispatch: Dispatch
    ) -> tuple[_KernelVersions, NativeKernel, NativeLaunch, int]:
        """Choose a dispatch's code and fill in its record. The last result is its range's end."""
        outline, grid = self._outline, dispatch.grid
        kernel, rank, size = dispatch.find_kernel(outline.module), len(grid.size), grid.count
        launch = NativeLaunch(
            None, self._globals_address, size, DEFAULT_GROUP_SIZE, dispatch.call_depth
        )
        in_groups, groups = outline.works_in_groups(kernel.name), None
        if in_groups or rank > 1 or grid.group or kernel.required_workgroup_size:
            most = MAX_FIBERS if kernel.name in outline.with_barriers else _MAX_WORKGROUP_SIZE
            group = dispatch.find_group(kernel, most) or grid.fitting_group(DEFAULT_GROUP_SIZE)
            launch.grid_size, launch.other_grid_sizes = grid.size[0], grid.size[1:]
            launch.workgroup_size, launch.other_workgroup_sizes = group[0], group[1:]
            if in_groups:
                groups = Groups(group, not any(map(operator.mod, grid.size, group)))
                size, launch.borrowed = grid.count_places(group), []
        key = kernel.name, rank, groups
        versions = self._kernels.get(key) or self._add_kernel(*key)
        code = versions.serial if dispatch.serial else versions.code
        launch.kernargs = code.kernargs.pack(*dispatch.arguments)
        return versions, code, launch, size

    def _run_parallel(self, versions: _KernelVersions, launch: NativeLaunch, size: int) -> None:
        """Work alone if the last launch was short, and a trial shows that this one is too."""
        code = versions.code
        memory = self._thread_memory(code, launch)
        grain = math.prod(code.plan.groups.size) if code.plan.groups else code.plan.lanes
        began, done = perf_counter(), 0
        if rival := versions.rival:
            versions.rival = None
            code, done = race(
                code,
                rival,
                size,
                lambda c, *span: self._watchdog.run(c.run_range, launch, memory, *span),
            )
            versions.code = code
        elif versions.seconds_per_item * size < _WORTH_SHARING:
            done = min(align(-(-size // _TRIAL_SHARE), grain), size)
            self._watchdog.run(code.run_range, launch, memory, 0, done)
        if 0 < done < size and (perf_counter() - began) / done * size < _WORTH_SHARING:
            self._watchdog.run(code.run_range, launch, memory, done, size)
        elif done < size:
            threads = min(usable_cores(), -(-(size - done) // grain))
            share = -(-size // (threads * _CHUNKS_PER_THREAD))
            launch.chunk = align(min(share, _LONGEST_CHUNK), grain)
            memories = [memory, *(self._thread_memory(code, launch) for _ in range(threads - 1))]
            run = partial(self._watchdog.run, code.run_chunks, launch)
            cancel = partial(setattr, launch, "cancelled", True)
            _WORKERS.share([partial(run, own, done, size) for own in memories], cancel)
        versions.seconds_per_item = (perf_counter() - began) / size

    def _thread_memory(self, code: NativeKernel, launch: NativeLaunch) -> tuple[object, object]:
        """Allocate private and group memory, as arguments for native code that keep it alive."""
        if not (self._needs_memory or code.plan.waits):
            return None, None
        outline, fibers = self._outline, code.plan.gangs if code.plan.waits else 1
        private = _aligned(outline.private_size(launch.call_depth) * fibers, outline.alignment)
        if not code.plan.waits:
            return private.ctypes, _aligned(outline.group_size, outline.alignment).ctypes
        try:
            group = self._spare_memory[fibers].pop()
        except IndexError:
            group = allocate_group_memory(GroupMemory(outline.group_size, fibers))
        launch.borrowed.append(group)
        return private.ctypes, group.ctypes


def _finalize_module(
    layout: ModuleLayout, processor: Processor
) -> tuple[ModuleOutline, dict[str, KernelImage]]:
    """Finalize the kernels for grids of one dimension, except those that must know their groups."""
    outline = layout.outline
    names = (name for name in outline.module.functions if not outline.works_in_groups(name))
    return outline, {name: _finalize(layout, name, processor, 1, None, False) for name in names}


def _finalize(
    layout: ModuleLayout,
    name: str,
    processor: Processor,
    rank: int,
    groups: Groups | None,
    serial: bool,
) -> KernelImage:
    """Call the finalizer, which is imported only now that the cache has missed."""
    from graal_py_hsail.devices.cpu.finalizer import finalize

    return finalize(layout, name, processor, serial, rank, groups)


def _aligned(size: int, alignment: int) -> Bytes:
    memory = np.empty(size + alignment, np.uint8)
    return memory[-memory.ctypes.data % alignment :][:size]
