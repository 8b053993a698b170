"""The device, and how a launch is spread over threads."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from graal_py.errors import DeviceError
from graal_py.rounding import align
from graal_py.tiles import TileLimits
from graal_py_hsail.asm.module import Function, Module
from graal_py_hsail.devices.capabilities import Capabilities
from graal_py_hsail.devices.cores import usable_cores
from graal_py_hsail.devices.cpu.barriers import run_workgroup
from graal_py_hsail.devices.cpu.buffers import HostBuffer, place
from graal_py_hsail.devices.cpu.interrupts import watchdog
from graal_py_hsail.devices.cpu.native import Entry, KernelImage, NativeKernel, NativeLaunch
from graal_py_hsail.devices.cpu.race import race
from graal_py_hsail.devices.cpu.workers import Workers
from graal_py_hsail.devices.interface import Buffer, Bytes, Device, Dispatch, Executable, address_of
from graal_py_hsail.devices.llvm.disk_cache import CachedModule
from graal_py_hsail.devices.llvm.outline import ModuleOutline
from graal_py_hsail.devices.llvm.processor import Processor

if TYPE_CHECKING:
    from graal_py_hsail.devices.llvm.layout import ModuleLayout

_DEFAULT_WORKGROUP_SIZE = 64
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
    capabilities = Capabilities(places_memory=True, tiles=TileLimits(rows=4, fewest=4096))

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
        plain = type(array) is np.ndarray and array.dtype is dtype and array.ndim == 1
        return (address_of(array), len(array)) if plain and array.flags.carray else (0, 0)

    def map(self, name: str, host: Bytes) -> Buffer:
        return HostBuffer(name, host, address_of(host))

    def map_at(self, name: str, host: Bytes, address: int) -> Buffer | None:
        return place(name, host, address)


class _CpuExecutable(Executable):
    def __init__(self, source: CachedModule, processor: Processor) -> None:
        self._source, self._processor = source, processor
        self._watchdog = watchdog()
        outline, images = source.finalized(_finalize_module, processor)
        self._outline = outline
        self._globals = _aligned(outline.globals_size, outline.alignment)
        self._globals[:] = outline.initial_globals()
        self._globals_address = self._globals.ctypes.data
        self._needs_memory = bool(outline.private_size(1) or outline.group_size)
        kernels = outline.module.functions
        self._code = {name: NativeKernel(image) for name, image in images.items()}
        self._serial_code = {n: code for n, code in self._code.items() if code.plan.lanes == 1}
        # A kernel that is compiled for one grid is hot, and so is worth a race.
        self._rivals = {
            name: self._serial(kernel)
            for name, kernel in kernels.items()
            if kernel.max_grid_size and self._code[name].plan.is_doubtful
        }
        self._seconds_per_item = dict.fromkeys(kernels, math.inf)  # At the last launch.
        self._never_shared = {  # Up to so many work-items.
            name: max(code.plan.lanes, _NOT_WORTH_SHARING // code.plan.cost)
            for name, code in self._code.items()
        }

    def launch(self, dispatch: Dispatch) -> None:
        code, launch = self._prepare(dispatch)
        if code.plan.has_barriers:
            self._run_workgroups(code, launch)
        elif dispatch.grid_size > self._never_shared[dispatch.kernel] and not dispatch.serial:
            self._run_parallel(code, launch, dispatch)
        elif dispatch.grid_size:
            self._watchdog.run(
                code.run_range, launch, self._thread_memory(launch), 0, launch.grid_size
            )
        if launch.overflowed:
            raise DeviceError(f"calls are nested more than {dispatch.call_depth} deep")

    def repeater(self, dispatch: Dispatch) -> Callable[[Iterable[int]], None] | None:
        (code, launch), size = self._prepare(dispatch), dispatch.grid_size
        if code.plan.has_barriers or not 0 < size * code.plan.cost <= _NOT_WORTH_SHARING:
            return None
        memory = self._thread_memory(launch)

        def repeat(arguments: Iterable[int]) -> None:
            launch.kernargs = code.kernargs.pack(*arguments)
            self._watchdog.run(code.run_range, launch, memory, 0, size)

        return repeat

    def _prepare(self, dispatch: Dispatch) -> tuple[NativeKernel, NativeLaunch]:
        kernel, size = dispatch.find_kernel(self._outline.module), dispatch.grid_size
        code = self._serial(kernel) if dispatch.serial else self._code[kernel.name]
        group = dispatch.workgroup_size or kernel.required_workgroup_size or _DEFAULT_WORKGROUP_SIZE
        kernargs = code.kernargs.pack(*dispatch.arguments)
        return code, NativeLaunch(kernargs, self._globals_address, size, group, dispatch.call_depth)

    def _serial(self, kernel: Function) -> NativeKernel:
        if kernel.name not in self._serial_code:
            image = self._source.finalized(_finalize, kernel.name, self._processor, serial=True)
            self._serial_code[kernel.name] = NativeKernel(image)
        return self._serial_code[kernel.name]

    def _run_parallel(self, code: NativeKernel, launch: NativeLaunch, dispatch: Dispatch) -> None:
        """Work alone if the last launch was short, and a trial shows that this one is too."""
        name, size, memory = dispatch.kernel, dispatch.grid_size, self._thread_memory(launch)
        grain = launch.workgroup_size if self._outline.group_size else code.plan.lanes
        began, done = perf_counter(), 0
        if rival := self._rivals.pop(name, None):
            code, done = race(
                code,
                rival,
                size,
                lambda c, *span: self._watchdog.run(c.run_range, launch, memory, *span),
            )
            self._code[name] = code
        elif self._seconds_per_item[name] * size < _WORTH_SHARING:
            done = min(align(-(-size // _TRIAL_SHARE), grain), size)
            self._watchdog.run(code.run_range, launch, memory, 0, done)
        if 0 < done < size and (perf_counter() - began) / done * size < _WORTH_SHARING:
            self._watchdog.run(code.run_range, launch, memory, done, size)
        elif done < size:
            threads = min(usable_cores(), -(-(size - done) // grain))
            launch.chunk = align(-(-size // (threads * _CHUNKS_PER_THREAD)), grain)
            launch.in_use = self, dispatch  # A second Ctrl-C leaves workers behind.
            memories = [memory, *(self._thread_memory(launch) for _ in range(threads - 1))]
            run = partial(self._watchdog.run, code.run_chunks, launch)
            cancel = partial(setattr, launch, "cancelled", True)
            _WORKERS.share([partial(run, own, done, size) for own in memories], cancel)
        self._seconds_per_item[name] = (perf_counter() - began) / size

    def _run_workgroups(self, code: NativeKernel, launch: NativeLaunch) -> None:
        size, run = launch.workgroup_size, Entry(code.run_range)
        privates, (group, *_) = zip(
            *(self._thread_memory(launch) for _ in range(size)), strict=True
        )
        for first in range(0, launch.grid_size, size):
            items = zip(range(first, launch.grid_size), privates, strict=False)
            run_workgroup([partial(run, launch, p, group, i, i + 1) for i, p in items])

    def _thread_memory(self, launch: NativeLaunch) -> tuple[object, object]:
        """Private and group memory, as arguments for native code that keep it alive."""
        if not self._needs_memory:
            return None, None
        outline = self._outline
        private = _aligned(outline.private_size(launch.call_depth), outline.alignment)
        return private.ctypes, _aligned(outline.group_size, outline.alignment).ctypes


def _finalize_module(
    layout: ModuleLayout, processor: Processor
) -> tuple[ModuleOutline, dict[str, KernelImage]]:
    kernels = layout.outline.module.functions
    return layout.outline, {name: _finalize(layout, name, processor) for name in kernels}


def _finalize(
    layout: ModuleLayout, name: str, processor: Processor, serial: bool = False
) -> KernelImage:
    """Call the finalizer, which is imported only now that the cache has missed."""
    from graal_py_hsail.devices.cpu.finalizer import finalize

    return finalize(layout, name, processor, serial)


def _aligned(size: int, alignment: int) -> Bytes:
    memory = np.empty(size + alignment, np.uint8)
    return memory[-memory.ctypes.data % alignment :][:size]
