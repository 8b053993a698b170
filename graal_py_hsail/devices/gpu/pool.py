"""A pool keeps idle memory on the card, since allocating and freeing cost more than a launch."""

from __future__ import annotations

import threading
import weakref
from dataclasses import dataclass

from graal_py.rounding import align
from graal_py_hsail.devices.gpu.driver import CardDriver

_ALIGNMENT = 256
_MAX_IDLE_BLOCKS = 256


@dataclass(eq=False)
class _PoolBlock:
    size: int
    address: int
    is_lent: bool = False


class CardMemory:
    """Holds memory on a card, which returns to its pool when the last reference to it goes."""

    def __init__(self, driver: CardDriver, block: _PoolBlock) -> None:
        self._driver = driver
        self._block = block
        self.address = block.address

    def lend(self) -> None:
        """Note that another library knows the address, and may queue work on it from now on."""
        self._block.is_lent = True

    def settle(self) -> None:
        """Wait for the work that other libraries may have queued on this memory."""
        if self._block.is_lent:
            self._driver.follow()


class Pool:
    """A pool keeps up to `capacity` idle bytes, and gives them up when the card runs out."""

    def __init__(self, driver: CardDriver, capacity: int) -> None:
        self._driver = driver
        self.capacity = capacity
        self._idle: list[_PoolBlock] = []  # Oldest first. Only appending needs no lock.
        self._lock = threading.Lock()
        driver.reclaim = self.empty

    def allocate(self, size: int) -> CardMemory:
        """Return memory with undefined contents. Even a size of zero gets its own address."""
        # Eight sizes to each power of two, so that similar requests share blocks.
        step = max(_ALIGNMENT, 1 << size.bit_length() >> 4)
        size = max(step, align(size, step))
        with self._lock:
            if block := next((block for block in self._idle if block.size == size), None):
                self._idle.remove(block)
        block = block or _PoolBlock(size, self._driver.allocate(size))
        memory = CardMemory(self._driver, block)
        weakref.finalize(memory, self._release, block).atexit = False
        memory.settle()  # The work of whoever borrowed it last may outlive the array.
        block.is_lent = False
        return memory

    def empty(self) -> None:
        """Give all idle memory back to the driver."""
        with self._lock:
            self._shrink_to(0)

    def _release(self, block: _PoolBlock) -> None:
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
            self._driver.free(idle.pop(-1 if idle[-1].size > capacity else 0).address)
