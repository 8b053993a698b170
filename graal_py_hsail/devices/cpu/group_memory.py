"""Lays out the memory with which one thread runs work-groups.

The group's variables come first. If its gangs wait for one another, the state of their fibers
follows, and then a stack for each fiber, with a page below it that no access may touch.
"""

from __future__ import annotations

import ctypes
from dataclasses import dataclass

from graal_py.rounding import align
from graal_py_hsail.asm.instructions import WAVESIZE
from graal_py_hsail.devices.grid import MAX_RANK

MAX_FIBERS = 4096
STACK_SIZE = 1 << 20  # Little of it is ever touched, but Python's signal handlers may run there.

_CACHE_LINE = 64
_LARGEST_PAGE = 1 << 16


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
