"""Lays out and allocates the memory with which one thread runs work-groups.

The group's variables come first. If its gangs wait for one another, the state of their fibers
follows, and then a stack for each fiber, with a page below it that no access may touch.
"""

from __future__ import annotations

import ctypes
import mmap
from dataclasses import dataclass

import numpy as np

from graal_py.errors import DeviceError
from graal_py.rounding import align
from graal_py_hsail.asm.instructions import WAVESIZE
from graal_py_hsail.devices.grid import MAX_RANK
from graal_py_hsail.devices.interface import Bytes, address_of

MAX_FIBERS = 4096
STACK_SIZE = 1 << 20  # Little of it is ever touched, but Python's signal handlers may run there.

_CACHE_LINE = 64
_LARGEST_PAGE = 1 << 16
_NO_RESERVE = 0x4000  # Linux's MAP_NORESERVE, which Python names only from 3.13.


class Fiber(ctypes.Structure):
    """Holds the few registers of a fiber that is not running, and what it waits for."""

    _fields_ = (
        ("stack", ctypes.c_void_p),
        ("code", ctypes.c_void_p),
        ("frame_registers", ctypes.c_void_p * 2),
        ("state", ctypes.c_uint32),
    )


class GroupState(ctypes.Structure):
    """Holds what the fibers of a thread share."""

    _fields_ = (
        ("scheduler", Fiber),
        ("launch", ctypes.c_void_p),
        ("private", ctypes.c_void_p),
        ("group_id", ctypes.c_uint32 * MAX_RANK),
        ("running", ctypes.c_uint32),  # The number of a fiber.
        ("votes", ctypes.c_uint32),  # This and the next are of the wavefront that is running.
        ("values", ctypes.c_uint64 * WAVESIZE),
    )


@dataclass(frozen=True)
class GroupMemory:
    """Gives the offsets within the memory, for variables of some size and so many fibers."""

    variables: int
    fibers: int

    @property
    def state(self) -> int:
        return align(self.variables, _CACHE_LINE)

    @property
    def first_fiber(self) -> int:
        return self.state + ctypes.sizeof(GroupState)

    @property
    def first_stack(self) -> int:
        return align(self.first_fiber + self.fibers * ctypes.sizeof(Fiber), _LARGEST_PAGE)

    def allocate(self) -> Bytes:
        size = self.first_stack + self.fibers * STACK_SIZE
        try:
            memory = np.frombuffer(mmap.mmap(-1, size, mmap.MAP_PRIVATE | _NO_RESERVE), np.uint8)
        except OSError as error:
            raise DeviceError(f"no memory for a work-group's {self.fibers} stacks") from error
        protect = ctypes.CDLL(None).mprotect
        for start in range(self.first_stack, size, STACK_SIZE):
            guard = ctypes.c_void_p(address_of(memory) + start)
            if protect(guard, ctypes.c_size_t(mmap.PAGESIZE), 0):
                raise DeviceError(f"cannot guard a work-group's {self.fibers} stacks")
        return memory
