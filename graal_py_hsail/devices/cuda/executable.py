"""A module is loaded on an NVIDIA card, and its batches are launched."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Iterable
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

from graal_py.errors import DeviceError
from graal_py_hsail.devices.cuda.driver import KernelFault
from graal_py_hsail.devices.cuda.loader import load, unload
from graal_py_hsail.devices.cuda.program import PtxProgram
from graal_py_hsail.devices.gpu.batches import BatchParameters, extents
from graal_py_hsail.devices.gpu.executable import GpuExecutable
from graal_py_hsail.devices.grid import Extent
from graal_py_hsail.devices.interface import Dispatch
from graal_py_hsail.devices.llvm.disk_cache import CachedModule

if TYPE_CHECKING:
    from graal_py_hsail.devices.cuda.device import CudaDevice
    from graal_py_hsail.devices.llvm.layout import ModuleLayout


class _CudaKernel(NamedTuple):
    handle: Any
    max_workgroup_size: int


def _finalize(layout: ModuleLayout, architecture: int, rank: int) -> PtxProgram:
    """Call the finalizer, which is imported only now that the cache has missed."""
    from graal_py_hsail.devices.cuda.finalizer import finalize

    return finalize(layout, architecture, rank=rank)


class CudaExecutable(GpuExecutable):
    wavefront_size = 32

    def __init__(self, device: CudaDevice, source: CachedModule) -> None:
        self._source, self._architecture = source, device.architecture
        program = source.finalized(_finalize, device.architecture, 1)
        super().__init__(device, program.outline)
        self._driver = device.driver
        self._kernels = {1: self._load(program)}  # By the rank of the grids that they are for.

    def _load(self, program: PtxProgram) -> dict[str, _CudaKernel]:
        with self._driver:
            handle = load(self._driver, program)
            weakref.finalize(self, unload, self._driver, handle).atexit = False
            entries = program.entries.items()
            return {name: self._find_kernel(handle, entry) for name, entry in entries}

    def _kernel(self, dispatch: Dispatch) -> _CudaKernel:
        if (rank := len(dispatch.grid.size)) not in self._kernels:
            program = self._source.finalized(_finalize, self._architecture, rank)
            self._kernels[rank] = self._load(program)
        return self._kernels[rank][dispatch.kernel]

    def _find_kernel(self, module: Any, entry: str) -> _CudaKernel:
        driver, names = self._driver, self._driver.api.CUfunction_attribute
        handle = driver.call("cuModuleGetFunction", module, entry.encode())
        if size := self.outline.group_size:
            shared = names.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            driver.call("cuFuncSetAttribute", handle, shared, size)
        threads = names.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
        return _CudaKernel(handle, driver.call("cuFuncGetAttribute", threads, handle))

    def max_workgroup_size(self, dispatch: Dispatch) -> int:
        return self._kernel(dispatch).max_workgroup_size

    def run(
        self,
        dispatch: Dispatch,
        group: Extent,
        batches: Iterable[BatchParameters[int]],
        *held: object,
    ) -> None:
        driver, handle = self._driver, self._kernel(dispatch).handle
        size, lengths = prod(group), extents(dispatch.grid.size, group)
        # The driver copies each parameter from its own address. Narrow ones are the low bytes.
        count = len(dispatch.arguments) + len(BatchParameters._fields) + len(lengths)
        values = (ctypes.c_uint64 * count)()
        start = ctypes.addressof(values)
        pointers = (ctypes.c_uint64 * count)(*range(start, start + 8 * count, 8))

        def enqueue(stream: int) -> None:
            for batch in batches:
                values[:] = [*dispatch.arguments, *batch, *lengths]
                shape = (-(-batch.length // size), 1, 1, size, 1, 1, self.outline.group_size)
                driver.call("cuLaunchKernel", handle, *shape, stream, ctypes.addressof(pointers), 0)

        try:
            driver.run(enqueue, (self, dispatch, held))
        except KernelFault as error:
            raise DeviceError(
                f"&{dispatch.kernel} faulted with {error.status}; "
                "the driver lets a process use the GPU no further after a fault"
            ) from error
