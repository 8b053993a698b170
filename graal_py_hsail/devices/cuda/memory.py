"""Memory on the card."""

from __future__ import annotations

import threading
import weakref
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from graal_py.errors import DeviceError
from graal_py.rounding import align
from graal_py_hsail.devices.cuda.driver import Driver, DriverError
from graal_py_hsail.devices.cuda.transfers import Transfers
from graal_py_hsail.devices.interface import Buffer, Bytes

ALIGNMENT = 256  # The driver's promise for every allocation.
_MAX_IDLE_BLOCKS = 256


class _Block(NamedTuple):
    size: int
    address: int


class Allocation:
    """Memory that returns to its pool when the last reference to this object goes."""

    def __init__(self, address: int) -> None:
        self.address = address


class Pool:
    """Keeps up to `capacity` bytes for reuse: allocating and freeing cost more than a launch."""

    def __init__(self, driver: Driver, capacity: int) -> None:
        self.driver = driver
        self.transfers = Transfers(driver)
        self.capacity = capacity
        self._idle: list[_Block] = []  # Oldest first. Only appending is allowed without the lock.
        self._lock = threading.Lock()

    def allocate(self, size: int) -> Allocation:
        """Even a size of zero gets an address of its own."""
        # Eight sizes to each power of two, so that similar requests share blocks.
        step = max(ALIGNMENT, 1 << size.bit_length() >> 4)
        size = max(step, align(size, step))
        with self._lock:
            block = next((block for block in self._idle if block.size == size), None)
            if block:
                self._idle.remove(block)
            else:
                block = self._new_block(size)
        allocation = Allocation(block.address)
        weakref.finalize(allocation, self._release, block).atexit = False
        return allocation

    def _new_block(self, size: int) -> _Block:
        with self.driver:
            while True:
                try:
                    return _Block(size, int(self.driver.call("cuMemAlloc", size)))
                except DriverError as error:
                    if error.status != "CUDA_ERROR_OUT_OF_MEMORY":
                        raise
                    if not self._idle:
                        raise DeviceError(f"the GPU has no room for {size} more bytes") from error
                    self._shrink_to(0)

    def _release(self, block: _Block) -> None:
        # The garbage collector may call this on a thread that holds the lock, so it cannot wait.
        self._idle.append(block)
        if self._lock.acquire(blocking=False):
            try:
                self._shrink_to(self.capacity)
            finally:
                self._lock.release()

    def _shrink_to(self, capacity: int) -> None:
        idle = self._idle
        while len(idle) > _MAX_IDLE_BLOCKS or sum(block.size for block in idle) > capacity:
            block = idle.pop(-1 if idle[-1].size > capacity else 0)
            with suppress(DriverError), self.driver:  # After a fault, every call fails.
                self.driver.call("cuMemFree", block.address)


@dataclass(eq=False)
class CardBuffer(Buffer):
    transfers: Transfers
    allocation: Allocation | None  # None for memory that is another library's.

    @classmethod
    def allocate(cls, pool: Pool, name: str, host: Bytes) -> CardBuffer:
        allocation = pool.allocate(host.nbytes)
        return cls(name, host, allocation.address, pool.transfers, allocation)

    def push(self, start: int = 0, stop: int | None = None) -> int:
        part = self.host[start:stop]
        self.transfers.push(part.ctypes.data, self.address + start, part.nbytes)
        return part.nbytes

    def pull(self, start: int = 0, stop: int | None = None) -> int:
        part = self.host[start:stop]
        if not part.flags.writeable:
            raise ValueError(f"{self.name} is read-only")
        self.transfers.pull(part.ctypes.data, self.address + start, part.nbytes)
        return part.nbytes

    def clear(self, start: int, stop: int) -> None:
        self.transfers.clear(self.address + start, self.host[start:stop].nbytes)
