"""A module is loaded on an NVIDIA card, and its batches are launched."""

from __future__ import annotations

import ctypes
import struct
import weakref
from collections.abc import Callable, Iterable
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

from graal_py.errors import DeviceError
from graal_py_hsail.devices.cuda.driver import Driver, KernelFault
from graal_py_hsail.devices.cuda.loader import load, unload
from graal_py_hsail.devices.cuda.program import PtxProgram
from graal_py_hsail.devices.gpu.batches import BatchParameters, extents
from graal_py_hsail.devices.gpu.executable import GpuExecutable
from graal_py_hsail.devices.gpu.tuning import Repeat
from graal_py_hsail.devices.grid import Extent
from graal_py_hsail.devices.interface import Buffer, Dispatch, address_of
from graal_py_hsail.devices.llvm.disk_cache import CachedModule

if TYPE_CHECKING:
    from graal_py_hsail.devices.cuda.device import CudaDevice
    from graal_py_hsail.devices.llvm.layout import ModuleLayout

_MAX_QUEUED = 256  # Batches. With a full queue the driver would block, and hold up Ctrl-C.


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
        self._driver, self._pages = device.driver, device.pages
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
        flag: Buffer,
        *held: object,
    ) -> None:
        driver, call = self._driver, self._call(dispatch, group)

        def enqueue(stream: int) -> None:
            for number, batch in enumerate(batches, 1):
                call.describe(batch)
                call.enqueue(stream)
                if not number % _MAX_QUEUED:
                    driver.wait(stream)

        self._complete(dispatch, enqueue, flag, held)

    def prepare(
        self, dispatch: Dispatch, group: Extent, batch: BatchParameters[int], flag: Buffer
    ) -> Repeat | None:
        driver, call = self._driver, self._call(dispatch, group)
        call.describe(batch)
        # Copies from and to pinned memory can be queued with the kernel, so one wait serves all.
        pages = [(buffer, self._pages.take(buffer.host.nbytes)) for buffer in dispatch.buffers]
        pulled = [(buffer, page) for buffer, page in pages if page is not None]
        if len(pulled) < len(pages):
            return None
        pushed = [(buffer, page) for buffer, page in pulled if buffer in dispatch.refilled]
        pushes = [(buffer.address, address_of(page), len(page)) for buffer, page in pushed]
        pulls = [(address_of(page), buffer.address, len(page)) for buffer, page in pulled]

        def enqueue(stream: int) -> None:
            for copy in pushes:
                driver.call("cuMemcpyHtoDAsync", *copy, stream)
            call.enqueue(stream)
            for copy in pulls:
                driver.call("cuMemcpyDtoHAsync", *copy, stream)

        def repeat(arguments: Iterable[int]) -> None:
            call.set_arguments(arguments)
            for buffer, page in pushed:
                page[:] = buffer.host
            self._complete(dispatch, enqueue, flag, pulled)
            for buffer, page in pulled:
                buffer.host[:] = page

        return repeat

    def _call(self, dispatch: Dispatch, group: Extent) -> _KernelCall:
        handle = self._kernel(dispatch).handle
        return _KernelCall(self._driver, handle, dispatch, group, self.outline.group_size)

    def _complete(
        self, dispatch: Dispatch, enqueue: Callable[[int], None], flag: Buffer, held: object
    ) -> None:
        try:
            self._driver.run(enqueue, (self, dispatch, flag, held), flag.address)
        except KernelFault as error:
            raise DeviceError(
                f"&{dispatch.kernel} faulted with {error.status}; "
                "the driver lets a process use the GPU no further after a fault"
            ) from error


class _KernelCall:
    """Holds the parameters of a batch in the form that the driver takes."""

    def __init__(
        self, driver: Driver, handle: Any, dispatch: Dispatch, group: Extent, group_memory: int
    ) -> None:
        self._driver, self._handle, self._group_memory = driver, handle, group_memory
        self._threads, self._lengths = prod(group), extents(dispatch.grid.size, group)
        self._own, self._blocks = len(dispatch.arguments), 0
        # The driver copies each parameter from its own address. Narrow ones are the low bytes.
        count = self._own + len(BatchParameters._fields) + len(self._lengths)
        self._values = (ctypes.c_uint64 * count)(*dispatch.arguments)
        self._pack = struct.Struct(f"{self._own}Q").pack_into
        start = ctypes.addressof(self._values)
        self._pointers = (ctypes.c_uint64 * count)(*range(start, start + 8 * count, 8))

    def set_arguments(self, arguments: Iterable[int]) -> None:
        self._pack(self._values, 0, *arguments)

    def describe(self, batch: BatchParameters[int]) -> None:
        self._values[self._own :] = [*batch, *self._lengths]
        self._blocks = -(-batch.length // self._threads)

    def enqueue(self, stream: int) -> None:
        shape = self._blocks, 1, 1, self._threads, 1, 1, self._group_memory
        pointers = ctypes.addressof(self._pointers)
        self._driver.call("cuLaunchKernel", self._handle, *shape, stream, pointers, 0)
