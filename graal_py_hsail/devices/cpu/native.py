"""Machine code is loaded into the process here, whether it is new or comes from the cache."""

from __future__ import annotations

import ctypes
import math
import struct
from dataclasses import dataclass
from typing import NamedTuple

from llvmlite import binding

from graal_py_hsail.devices.grid import Extent
from graal_py_hsail.devices.host_functions import PROVIDED
from graal_py_hsail.devices.llvm.toolchain import initialize

DEFAULT_GROUP_SIZE = 64


class NativeLaunch(ctypes.Structure):
    """Holds what the threads of a launch share."""

    _fields_ = (
        ("kernargs", ctypes.c_char_p),
        ("globals", ctypes.c_void_p),
        ("grid_size", ctypes.c_uint32),  # This and the next are of dimension 0.
        ("workgroup_size", ctypes.c_uint32),
        ("call_depth", ctypes.c_uint32),
        ("overflowed", ctypes.c_uint32),
        ("cancelled", ctypes.c_uint32),
        ("chunk", ctypes.c_uint32),  # How many work-items a thread claims at a time.
        ("claimed", ctypes.c_uint64),  # How many they have claimed in all.
        ("other_grid_sizes", ctypes.c_uint32 * 2),  # Only code for a higher rank reads these.
        ("other_workgroup_sizes", ctypes.c_uint32 * 2),
    )


# Both take the launch, the thread's private and group memory, and a range of work-items. The first
# runs them all, and the second claims chunks of them until the threads have left none.
RUN_RANGE, RUN_CHUNKS = "run_range", "run_chunks"


class Groups(NamedTuple):
    """Describes the work-groups that some code is made for."""

    size: Extent
    are_whole: bool  # Whether they divide the grid.


@dataclass(frozen=True)
class Plan:
    """Says how a kernel runs, as `plan_function` has decided."""

    lanes: int  # 1 stands for scalar code.
    is_doubtful: bool  # Whether scalar code might be faster than those lanes.
    waits: bool  # Whether the gangs of a group wait for one another, and so are fibers.
    rank: int  # The number of dimensions of the grids that it is for.
    # If it has these, a range is of places, as `Grid.count_places` has them, and not of ids.
    groups: Groups | None
    cost: float  # Roughly the instructions of a work-item; infinite with loops or recursion.
    level: int  # Of LLVM's passes on the IR.
    vectorizes: bool  # Whether LLVM is to make vectors within a work-item.
    unoptimized: frozenset[str]  # The functions that even its back end hurries through.

    @property
    def gangs(self) -> int:
        """Count the gangs of a work-group. None lies in two of its rows."""
        width, *others = self.groups.size if self.groups else (1,)
        return -(-width // self.lanes) * math.prod(others)


class KernelImage(NamedTuple):
    """Holds one version of a kernel's code, as the finalizer makes it and the cache keeps it."""

    plan: Plan
    kernarg_format: str  # For `struct`, which packs each argument's unsigned bits.
    object_file: bytes


class NativeKernel:
    """Holds a kernel's image in memory. It stays loaded as long as this object lives."""

    def __init__(self, image: KernelImage) -> None:
        self.plan = image.plan
        self.kernargs = struct.Struct(image.kernarg_format)
        self._library = link(image.object_file, RUN_RANGE, RUN_CHUNKS)
        self.run_range: int = self._library[RUN_RANGE]
        self.run_chunks: int = self._library[RUN_CHUNKS]


def link(image: bytes, *exports: str) -> binding.ResourceTracker:
    """Load an object file until the result goes. Indexed by an export, that gives its address."""
    library = binding.JITLibraryBuilder().add_object_img(image)
    library.add_current_process()  # For `fma` and the like, on processors without them.
    for name, (_, find_address) in PROVIDED.items():
        if f"{name}\0".encode() in image:
            library.import_symbol(name, find_address())
    for name in exports:
        library.export_symbol(name)
    initialize()
    # A linker never forgets a library, so each gets its own, which the result keeps alive.
    # JITLink keeps a library's sections together, as the small code model needs.
    return library.link(binding.create_lljit_compiler(use_jit_link=True), "library")
