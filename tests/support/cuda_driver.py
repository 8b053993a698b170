"""A stand-in for cuda-bindings' driver module. Its card's memory is the host's; no kernel runs."""

import ctypes
import threading
from enum import IntEnum

import numpy as np

from graal_py_hsail.devices.gpu.batches import BatchParameters

Status = IntEnum(
    "Status",
    {
        "CUDA_SUCCESS": 0,
        "CUDA_ERROR_INVALID_VALUE": 1,
        "CUDA_ERROR_OUT_OF_MEMORY": 2,
        "CUDA_ERROR_NOT_INITIALIZED": 3,
        "CUDA_ERROR_NO_DEVICE": 100,
        "CUDA_ERROR_NOT_READY": 600,
        "CUDA_ERROR_ILLEGAL_ADDRESS": 700,
    },
)


class _Names:
    def __getattr__(self, name):
        return name


class FakeDriver:
    CUdevice_attribute = CUfunction_attribute = CUpointer_attribute = _Names()
    CUjit_option = CUjitInputType = _Names()

    def __init__(self, capability=(9, 0), memory_size=1 << 23):
        self.attributes = {
            "COMPUTE_CAPABILITY_MAJOR": capability[0],
            "COMPUTE_CAPABILITY_MINOR": capability[1],
            "MULTIPROCESSOR_COUNT": 4,
            "MAX_THREADS_PER_BLOCK": 1024,
            "MAX_SHARED_MEMORY_PER_BLOCK_OPTIN": 1 << 16,
        }
        self.memory_size = memory_size
        self.blocks = {}
        self.contexts = []  # The thread of each push that has not been popped.
        self.pinned = {}  # Host memory, by its address.
        self.copies = []  # The host's address and the size of each.
        self.modules = []
        self.launches = []  # The blocks, their size and the batch of a kernel with no arguments.
        self.streams = 100  # The last one made.
        self.busy = set()  # The streams that never become idle, since more is always queued.
        self.awaited = []  # The stream of each event that has been waited for.
        self.spare_needed = {}  # How many bytes of the card must be free, by function.
        self.ordinal = 0  # Of the card that every address is on.
        self.cards = 1
        self.failing = {}  # A status for each function that is to fail.

    def __getattr__(self, name):
        function = getattr(type(self), f"_{name}")

        def call(*arguments):
            if not name.startswith(("cuInit", "cuDevice", "cuCtx", "cuPointer")):
                assert threading.get_ident() in self.contexts, f"{name} needs a current context"
            if self.spare_needed.get(name, 0) > self.free_size():
                return Status.CUDA_ERROR_OUT_OF_MEMORY, None
            result = self.failing.get(name) or function(self, *arguments)
            return (result, None) if isinstance(result, Status) else (Status.CUDA_SUCCESS, result)

        return call

    def free_size(self):
        return self.memory_size - sum(map(len, self.blocks.copy().values()))

    def _succeed(self, *arguments):
        return "a handle"

    _cuInit = _cuDeviceGet = _cuDevicePrimaryCtxRetain = _succeed
    _cuModuleGetFunction = _cuFuncSetAttribute = _cuLinkDestroy = _cuEventDestroy = _succeed

    def _cuDeviceGetCount(self):
        return self.cards

    def _cuDeviceGetName(self, length, card):
        return b"Fake GPU\0".ljust(length)

    def _cuDeviceTotalMem(self, card):
        return self.memory_size

    def _cuDeviceGetAttribute(self, name, card):
        return self.attributes[name.removeprefix("CU_DEVICE_ATTRIBUTE_")]

    def _cuCtxPushCurrent(self, context):
        self.contexts.append(threading.get_ident())

    def _cuCtxPopCurrent(self):
        self.contexts.remove(threading.get_ident())

    def _cuMemAlloc(self, size):
        if size > self.free_size():
            return Status.CUDA_ERROR_OUT_OF_MEMORY
        block = np.full(size, 0xAA, np.uint8)
        self.blocks[block.ctypes.data] = block
        return block.ctypes.data

    def _cuMemFree(self, address):
        del self.blocks[address]

    def _cuMemHostAlloc(self, size, flags):
        block = np.full(size, 0xBB, np.uint8)
        self.pinned[block.ctypes.data] = block
        return block.ctypes.data

    def _cuMemHostRegister(self, address, size, flags):
        self.pinned[address] = (ctypes.c_char * size).from_address(address)

    def _cuMemHostUnregister(self, address):
        del self.pinned[address]

    def pinned_from(self, address):
        """How many bytes are left of the pinned range that holds the address, if one does."""
        ranges = [(start, start + len(block)) for start, block in self.pinned.copy().items()]
        return sum(stop - address for start, stop in ranges if start <= address < stop)

    def _copy(self, host, destination, source, size):
        if 0 < self.pinned_from(host) < size:
            return Status.CUDA_ERROR_INVALID_VALUE
        self.copies.append((host, size))
        return ctypes.memmove(destination, source, size)

    def _cuMemcpyHtoDAsync(self, card, host, size, stream):
        return self._copy(host, card, host, size)

    def _cuMemcpyDtoHAsync(self, host, card, size, stream):
        return self._copy(host, host, card, size)

    def _cuMemsetD8Async(self, address, value, size, stream):
        ctypes.memset(address, value, size)

    def _cuPointerGetAttribute(self, name, address):
        known = address in self.blocks or self.pinned_from(address)
        return self.ordinal if known else Status.CUDA_ERROR_INVALID_VALUE

    def _cuModuleLoadDataEx(self, ptx, count, options, values):
        self.modules.append(ptx)
        return ptx

    def _cuLinkCreate(self, count, options, values):
        return [b"linked"]

    def _cuLinkAddData(self, linker, kind, ptx, *rest):
        linker.append(ptx)

    def _cuLinkComplete(self, linker):
        return b" ".join(linker)

    def _cuModuleUnload(self, module):
        self.modules.remove(module)

    def _cuFuncGetAttribute(self, name, function):
        return 512

    def _cuLaunchKernel(self, function, blocks, _y, _z, size, *rest):
        pointers = (ctypes.c_uint64 * len(BatchParameters._fields)).from_address(rest[-2])
        batch = BatchParameters(
            *(ctypes.c_uint64.from_address(pointer).value for pointer in pointers)
        )
        self.launches.append((blocks, size, batch))

    def _cuStreamCreate(self, flags):
        assert flags == 1, "the stream would wait for the default one"
        self.streams += 1
        return self.streams

    def _cuStreamCreateWithPriority(self, flags, priority):
        return self._cuStreamCreate(flags)

    def _cuStreamQuery(self, stream):
        return Status.CUDA_ERROR_NOT_READY if stream in self.busy else None

    def _cuStreamSynchronize(self, stream):
        assert stream not in self.busy

    def _cuEventCreate(self, flags):
        return []

    def _cuEventRecord(self, event, stream):
        event.append(stream)

    def _cuEventQuery(self, event):
        self.awaited += event
