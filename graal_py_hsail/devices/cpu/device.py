"""The device, and how a launch is spread over threads."""

from __future__ import annotations

import math
from functools import partial
from time import perf_counter

import numpy as np

from graal_py.errors import DeviceError
from graal_py_hsail.asm.module import Module
from graal_py_hsail.devices.cpu.barriers import run_workgroup
from graal_py_hsail.devices.cpu.buffers import HostBuffer, place
from graal_py_hsail.devices.cpu.entry import Launch
from graal_py_hsail.devices.cpu.finalizer import NativeKernel
from graal_py_hsail.devices.cpu.processor import Processor
from graal_py_hsail.devices.cpu.workers import Workers, usable_cores
from graal_py_hsail.devices.interface import Buffer, Bytes, Device, Dispatch, Executable
from graal_py_hsail.devices.llvm.layout import Layout, round_up

_DEFAULT_WORKGROUP_SIZE = 64
_CHUNKS_PER_THREAD = 64  # Many, since work-items may differ widely in cost.
_WORTH_SHARING = 100e-6  # Seconds. Waking a worker and waiting for it takes about half of this.
_TRIAL_SHARE = 8  # A launch that should be short is timed on one part in so many.

_WORKERS = Workers()


def open_device() -> Device:
    return CpuDevice(Processor.host())


class CpuDevice(Device):
    name = "cpu"

    def __init__(self, processor: Processor) -> None:
        self._processor = processor

    @property
    def description(self) -> str:
        processor = self._processor
        return f"{processor.name}, {usable_cores()} cores, {processor.vector_bits}-bit vectors"

    def load(self, module: Module) -> Executable:
        return _CpuExecutable(module, self._processor)

    def map(self, name: str, host: Bytes) -> Buffer:
        return HostBuffer(name, host, host.ctypes.data)

    def map_at(self, name: str, host: Bytes, address: int) -> Buffer | None:
        return place(name, host, address)


class _Block:
    """Aligned memory, or address zero if none is needed."""

    def __init__(self, size: int, alignment: int) -> None:
        self.address = 0
        if size:
            memory = np.empty(size + alignment, np.uint8)
            self.address = round_up(memory.ctypes.data, alignment)
            self.bytes = memory[self.address - memory.ctypes.data :][:size]


class _CpuExecutable(Executable):
    def __init__(self, module: Module, processor: Processor) -> None:
        self._processor = processor
        self._layout = layout = Layout(module)
        self._globals = _Block(layout.globals.size, layout.alignment)
        if layout.globals.size:
            self._globals.bytes[:] = layout.initial_globals()
        self._kernels = {name: f for name, f in module.functions.items() if f.is_kernel}
        self._versions: dict[tuple[str, bool], NativeKernel] = {}
        self._seconds_per_item = dict.fromkeys(self._kernels, math.inf)  # At the last launch.
        for name in self._kernels:
            self._version(name, serial=False)

    def _version(self, name: str, serial: bool) -> NativeKernel:
        if (name, serial) not in self._versions:
            usual = self._versions.get((name, False))
            if not usual or usual.plan.lanes > 1:
                usual = NativeKernel(self._layout, self._kernels[name], self._processor, serial)
            self._versions[name, serial] = usual
        return self._versions[name, serial]

    def launch(self, dispatch: Dispatch) -> None:
        kernel = self._kernels[dispatch.kernel]
        code = self._version(kernel.name, dispatch.serial)
        launch = Launch(
            code.kernargs.pack(*dispatch.arguments),
            self._globals.address,
            dispatch.grid_size,
            dispatch.workgroup_size or kernel.required_workgroup_size or _DEFAULT_WORKGROUP_SIZE,
            dispatch.call_depth,
        )
        if not dispatch.grid_size:
            return
        if code.plan.has_barriers:
            self._run_workgroups(code, launch)
        else:
            self._run_grid(code, launch, dispatch)
        if launch.overflowed:
            raise DeviceError(f"calls are nested more than {dispatch.call_depth} deep")

    def _run_grid(self, code: NativeKernel, launch: Launch, dispatch: Dispatch) -> None:
        """Work alone for as long as the launch looks too short to be worth sharing."""
        name, size = dispatch.kernel, dispatch.grid_size
        grain = launch.workgroup_size if self._layout.group.size else code.plan.lanes
        runner = _Runner(self._layout, code, launch, dispatch)
        if dispatch.serial or size <= grain:
            runner.run_range(0, size)
            return
        began, done, threads = perf_counter(), 0, 1
        if self._seconds_per_item[name] * size < _WORTH_SHARING:
            done = round_up(-(-size // _TRIAL_SHARE), grain)
            runner.run_range(0, done)
        if done and (perf_counter() - began) / done * size < _WORTH_SHARING:
            runner.run_range(done, size)
        else:
            threads = min(usable_cores(), -(-(size - done) // grain))
            launch.unclaimed = done
            launch.chunk = round_up(-(-size // (threads * _CHUNKS_PER_THREAD)), grain)
            others = [_Runner(self._layout, code, launch, dispatch) for _ in range(threads - 1)]
            _WORKERS.share(runner.run_chunks, [other.run_chunks for other in others])
        self._seconds_per_item[name] = (perf_counter() - began) / size

    def _run_workgroups(self, code: NativeKernel, launch: Launch) -> None:
        layout, size = self._layout, launch.workgroup_size
        group = _Block(layout.group.size, layout.alignment)
        private_size = layout.private_size(launch.call_depth)
        private = [_Block(private_size, layout.alignment) for _ in range(size)]
        for first in range(0, launch.grid_size, size):
            ids = range(first, min(first + size, launch.grid_size))
            run_workgroup(
                [
                    partial(code.run_range, launch, own.address, group.address, id, id + 1)
                    for id, own in zip(ids, private, strict=False)
                ]
            )


class _Runner:
    """One thread's part in a launch. It keeps alive all that the code uses, even past Ctrl-C."""

    def __init__(
        self, layout: Layout, code: NativeKernel, launch: Launch, dispatch: Dispatch
    ) -> None:
        self._code, self._launch, self._dispatch = code, launch, dispatch
        self._private = _Block(layout.private_size(dispatch.call_depth), layout.alignment)
        self._group = _Block(layout.group.size, layout.alignment)

    def run_range(self, start: int, stop: int) -> None:
        self._code.run_range(self._launch, self._private.address, self._group.address, start, stop)

    def run_chunks(self) -> None:
        self._code.run_chunks(self._launch, self._private.address, self._group.address)
