"""A launch works in the host's own memory, or in a copy of it at a chosen address."""

from __future__ import annotations

import ctypes
import mmap
import sys
import weakref
from dataclasses import dataclass

import numpy as np

from graal_py.errors import DeviceError
from graal_py.rounding import align
from graal_py_hsail.devices.cpu.group_memory import STACK_SIZE, GroupMemory
from graal_py_hsail.devices.interface import Buffer, Bytes, address_of

_ON_LINUX = sys.platform == "linux"
_MAP_NORESERVE, _MAP_FIXED_NOREPLACE = 0x4000, 0x100000
_MAP_FAILED = ctypes.c_size_t(-1).value
_WORTH_DISCARDING = 1 << 22  # Below so many bytes, writing zeros beats faulting pages back in.


class HostBuffer(Buffer):
    def clear(self, start: int, stop: int) -> None:
        owner = self.host.base if isinstance(self.host.base, np.ndarray) else self.host
        _zero(self.host[start:stop], anonymous=owner.flags.owndata)


@dataclass(eq=False)
class PlacedBuffer(Buffer):
    placed: Bytes

    def push(self, start: int = 0, stop: int | None = None) -> int:
        self.placed[start:stop] = self.host[start:stop]
        return len(self.host[start:stop])

    def pull(self, start: int = 0, stop: int | None = None) -> int:
        self.host[start:stop] = self.placed[start:stop]
        return len(self.host[start:stop])

    def clear(self, start: int, stop: int) -> None:
        _zero(self.placed[start:stop], anonymous=True)


def place(name: str, host: Bytes, address: int) -> PlacedBuffer | None:
    """Make a buffer for host memory at an address, or give None if that is forbidden or taken."""
    if not _ON_LINUX:
        return None
    size = max(len(host), 1)
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _MAP_NORESERVE | _MAP_FIXED_NOREPLACE
    mapped = _libc("mmap", address, size, mmap.PROT_READ | mmap.PROT_WRITE, flags, -1, 0)
    if mapped != address:
        if mapped != _MAP_FAILED:  # Before version 4.17, Linux takes the address as a hint.
            _libc("munmap", mapped, size)
        return None
    placed = np.ctypeslib.as_array((ctypes.c_uint8 * size).from_address(address))[: len(host)]
    buffer = PlacedBuffer(name, host, address, placed)
    weakref.finalize(buffer, _libc, "munmap", address, size).atexit = False
    return buffer


def _zero(memory: Bytes, anonymous: bool) -> None:
    """Zero memory. Linux refills discarded pages with zeros, if they are private and of no file."""
    if _ON_LINUX and anonymous and memory.flags.writeable and len(memory) >= _WORTH_DISCARDING:
        address = memory.ctypes.data
        head = align(address, mmap.PAGESIZE) - address
        size = (len(memory) - head) // mmap.PAGESIZE * mmap.PAGESIZE
        if _libc("madvise", address + head, size, mmap.MADV_DONTNEED) == 0:
            memory[:head] = memory[head + size :] = 0
            return
    memory[:] = 0


def _libc(name: str, *arguments: int) -> int:
    function = ctypes.CDLL(None)[name]
    function.restype = ctypes.c_size_t if name == "mmap" else ctypes.c_int
    return int(function(*map(ctypes.c_size_t, arguments)))


def allocate_group_memory(layout: GroupMemory) -> Bytes:
    size = layout.first_stack + layout.fibers * STACK_SIZE
    try:
        memory = np.frombuffer(mmap.mmap(-1, size, mmap.MAP_PRIVATE | _MAP_NORESERVE), np.uint8)
    except OSError as error:
        raise DeviceError(f"no memory for a work-group's {layout.fibers} stacks") from error
    for start in range(layout.first_stack, size, STACK_SIZE):
        if _libc("mprotect", address_of(memory) + start, mmap.PAGESIZE, 0):
            raise DeviceError(f"cannot guard a work-group's {layout.fibers} stacks")
    return memory
