"""A module on the card, and its launches."""

from __future__ import annotations

import ctypes
import weakref
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from graal_py.errors import DeviceError
from graal_py_hsail.asm.module import Function, Module
from graal_py_hsail.devices.cuda.driver import STREAM, DriverError
from graal_py_hsail.devices.cuda.finalizer import Batch, finalize, needs_private_memory
from graal_py_hsail.devices.cuda.loader import load, unload
from graal_py_hsail.devices.cuda.memory import CardBuffer
from graal_py_hsail.devices.interface import Dispatch, Executable
from graal_py_hsail.devices.llvm.disk_cache import cached_on_disk
from graal_py_hsail.devices.llvm.layout import ModuleLayout

if TYPE_CHECKING:
    from graal_py_hsail.devices.cuda.device import CudaDevice

_MAX_BLOCKS = (1 << 31) - 1
_WARP = 32


@dataclass(frozen=True)
class _Kernel:
    function: Function
    handle: Any
    max_workgroup_size: int  # Lower than the card's if the kernel needs many registers.


class CudaExecutable(Executable):
    def __init__(self, device: CudaDevice, module: Module) -> None:
        self._device, self._driver = device, device.driver
        self._layout = ModuleLayout(module)
        program = cached_on_disk(finalize)(self._layout, device.architecture)
        self._globals = device.map("the module's variables", self._layout.initial_globals())
        self._globals.push()
        with self._driver:
            handle = load(self._driver, program)
            weakref.finalize(self, unload, self._driver, handle).atexit = False
            self._kernels = {
                name: self._find_kernel(handle, module.functions[name], entry)
                for name, entry in program.entries.items()
            }

    def _find_kernel(self, module: Any, function: Function, entry: str) -> _Kernel:
        driver, names = self._driver, self._driver.api.CUfunction_attribute
        handle = driver.call("cuModuleGetFunction", module, entry.encode())
        if size := self._layout.group.size:
            if size > (most := self._device.capabilities.max_group_memory or size):
                raise DeviceError(f"the module has {size} bytes of group memory; the GPU, {most}")
            shared = names.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            driver.call("cuFuncSetAttribute", handle, shared, size)
        threads = names.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
        return _Kernel(function, handle, driver.call("cuFuncGetAttribute", threads, handle))

    def launch(self, dispatch: Dispatch) -> None:
        kernel = self._kernels[dispatch.find_kernel(self._layout.module).name]
        size = self._workgroup_size(kernel, dispatch)
        if needs_private_memory(self._layout, dispatch.kernel):
            self._run_with_stacks(kernel, dispatch, size)
        else:
            self._run(kernel, dispatch, size, size * _MAX_BLOCKS)

    def _workgroup_size(self, kernel: _Kernel, dispatch: Dispatch) -> int:
        required, most = kernel.function.required_workgroup_size, kernel.max_workgroup_size
        size = required if dispatch.workgroup_size is None else dispatch.workgroup_size
        if size is None:
            return 1 if dispatch.serial else min(most, self._preferred_size(dispatch))
        if not 1 <= size <= most:
            raise DeviceError(f"&{dispatch.kernel} runs in work-groups of 1 to {most}, not {size}")
        return size

    def _preferred_size(self, dispatch: Dispatch) -> int:
        """Small groups spread a small grid evenly, and large ones are started at less cost."""
        if dispatch.kernel in self._layout.calls.reaches_cycle:
            return _WARP  # Memory for stacks keeps each batch small.
        share = dispatch.grid_size // self._device.multiprocessors
        return 256 if share >= 4096 else 128 if share >= 256 else _WARP

    def _run_with_stacks(self, kernel: _Kernel, dispatch: Dispatch, size: int) -> None:
        """Private memory for a whole grid can be vast, so batches take turns to use one block."""
        pool, layout = self._device.pool, self._layout
        recurses = dispatch.kernel in layout.calls.reaches_cycle
        each = max(layout.private_size(dispatch.call_depth if recurses else 0), layout.alignment)
        length = 1 if dispatch.serial else size * max(1, pool.capacity // 2 // (each * size))
        private = pool.allocate(min(length, dispatch.grid_size) * each)
        flag = CardBuffer.allocate(pool, "the overflow flag", np.zeros(4, np.uint8))
        flag.clear(0, 4)
        self._run(kernel, dispatch, size, length, (flag.address, private.address, each))
        flag.pull()
        if flag.host.any():
            raise DeviceError(f"stack overflow: more than {dispatch.call_depth} nested calls")

    def _run(
        self,
        kernel: _Kernel,
        dispatch: Dispatch,
        size: int,
        batch_length: int,
        stacks: tuple[int, int, int] = (0, 0, 0),
    ) -> None:
        """The stream runs launches in order, so serial work-items are simply batches of one."""
        driver, grid_size, group_bytes = self._driver, dispatch.grid_size, self._layout.group.size
        if dispatch.serial:
            self._check_serial(dispatch.kernel, size)
            batch_length = 1
        # The driver copies each parameter from its own address. Narrow ones are the low bytes.
        count = len(dispatch.arguments) + len(Batch._fields)
        values = (ctypes.c_uint64 * count)()
        start = ctypes.addressof(values)
        pointers = (ctypes.c_uint64 * count)(*range(start, start + 8 * count, 8))
        with driver:
            for first in range(0, grid_size, batch_length):
                length = min(batch_length, grid_size - first)
                batch = Batch(
                    first, length, grid_size, dispatch.call_depth, self._globals.address, *stacks
                )
                values[:] = [*dispatch.arguments, *batch]
                shape = (-(-length // size), 1, 1, size, 1, 1, group_bytes)
                parameters = ctypes.addressof(pointers)
                driver.call("cuLaunchKernel", kernel.handle, *shape, STREAM, parameters, 0)
            try:
                driver.wait(self, dispatch)
            except DriverError as error:
                raise DeviceError(
                    f"&{dispatch.kernel} faulted with {error.status}; "
                    "the driver lets a process use the GPU no further after a fault"
                ) from error

    def _check_serial(self, kernel: str, size: int) -> None:
        if size == 1:
            return
        layout = self._layout
        functions = (layout.module.functions[name] for name in layout.calls.reachable(kernel))
        if layout.group.size or any(function.has_barrier for function in functions):
            raise DeviceError("work-items that run one at a time cannot work as a group on the GPU")
