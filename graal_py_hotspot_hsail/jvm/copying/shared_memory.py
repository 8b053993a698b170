"""Makes memory that the JVM maps too, as a graal_py.copying.SharedMemory."""

from __future__ import annotations

import mmap
import os
import weakref

import numpy as np

from graal_py.errors import DeviceError
from graal_py.meta.access import MetaAccess
from graal_py.rounding import align
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig
from graal_py_hotspot_hsail.memory.heap import DATA_ALIGNMENT, HotSpotHeap
from graal_py_hsail.devices.interface import Bytes

_FIRST_SIZE = 1 << 20
_KEPT_RESIDENT = 80 << 20  # Of free memory. Writing zeros is faster than faulting pages back in.


class SharedBlock:
    """A block is a file in memory, with no name to leave behind. Untouched pages cost nothing."""

    def __init__(self) -> None:
        self._file = os.memfd_create("graal-py")
        weakref.finalize(self, os.close, self._file)
        self.memory = self._map(_FIRST_SIZE)

    @property
    def location(self) -> tuple[str, int]:
        """Return the path and the size by which the JVM maps the block."""
        return f"/proc/{os.getpid()}/fd/{self._file}", len(self.memory)

    def grow(self, size: int) -> None:
        """Make `memory` at least this large. Views of the old one stay valid."""
        if size > len(self.memory):
            self.memory = self._map(align(max(size, 2 * len(self.memory)), mmap.PAGESIZE))

    def _map(self, size: int) -> mmap.mmap:
        try:
            os.ftruncate(self._file, size)
            return mmap.mmap(self._file, size)
        except OSError as error:
            raise DeviceError(f"the host has no room for {size:,} more bytes") from error


class SharedHeap(HotSpotHeap):
    """This is a kernel's heap into which the JVM can copy its objects."""

    def __init__(self, meta: MetaAccess, config: HotSpotVMConfig) -> None:
        super().__init__(meta, config)
        self.block, top = SharedBlock(), self.top
        self.memory = self.block.memory
        self.top = top

    def reserve(self, size: int) -> None:
        self.block.grow(size)
        self.memory = self.block.memory

    def truncate(self, top: int) -> None:
        if (kept := align(top + _KEPT_RESIDENT, mmap.PAGESIZE)) < self.top:
            self.memory.madvise(mmap.MADV_REMOVE, kept, self.top - kept)
            self.top = kept
        super().truncate(top)


class Scratch:
    """Holds the arrays and snapshots of one launch.

    It is kept for the next launch, since fresh pages cost more than the copy into them.
    """

    def __init__(self) -> None:
        self.block = SharedBlock()
        self._used = 0

    def take(self, size: int) -> tuple[Bytes, int]:
        """Return some bytes and their offset in the block, which no others have."""
        start, self._used = self._used, self._used + align(size + 1, DATA_ALIGNMENT)
        self.block.grow(self._used)
        return np.frombuffer(self.block.memory, np.uint8, size, start), start

    def reset(self) -> None:
        self._used = 0
