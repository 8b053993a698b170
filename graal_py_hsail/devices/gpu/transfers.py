"""Memory is copied between the host and the card here.

The card reads and writes only pinned host memory. The driver takes other memory through a pinned
block of its own, at the speed of one core's `memcpy`, which is a fraction of the bus's. So a large
copy is cut into chunks here, and several threads each take theirs through their own pinned block.

Pinning the caller's memory in place would cost about as much as the slow copy. It would also fail
on pages that are read-only or pinned already, and make other libraries' copies fail meanwhile.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from graal_py.errors import DeviceError
from graal_py_hsail.devices.cores import usable_cores
from graal_py_hsail.devices.gpu.driver import CardDriver

_CHUNK_SIZE = 4 << 20  # The bus takes some ten times longer over this than a call does.
_WORTH_SHARING = 4 * _CHUNK_SIZE
_MAX_THREADS = 8

_Move = Callable[[int, int, int], None]  # The host's address, the card's, and the size.


class Transfers:
    """Copies memory of any size between the host and a card. Each copy is complete on return."""

    def __init__(self, driver: CardDriver) -> None:
        self._driver, self.ordinal = driver, driver.ordinal
        self._threads = ThreadPoolExecutor(min(usable_cores(), _MAX_THREADS), "graal-py-transfer")
        self._own = threading.local()

    def push(self, host: int, card: int, size: int) -> None:
        if size and not (self._suits_driver(host, size) and self._driver.push(host, card, size)):
            self._in_chunks(self._push_chunk, host, card, size)

    def pull(self, host: int, card: int, size: int) -> None:
        if size and not (self._suits_driver(host, size) and self._driver.pull(host, card, size)):
            self._in_chunks(self._pull_chunk, host, card, size)

    def clear(self, card: int, size: int) -> None:
        if size:
            self._driver.clear(card, size)

    def _suits_driver(self, host: int, size: int) -> bool:
        return size < _WORTH_SHARING or self._driver.is_pinned(host)

    def _in_chunks(self, move: _Move, host: int, card: int, size: int) -> None:
        self._driver.catch_up()  # The threads below know too little, and are deaf to Ctrl-C.
        shared: list[Future[None]] = []
        try:
            for start in range(0, size, _CHUNK_SIZE):
                chunk = host + start, card + start, min(_CHUNK_SIZE, size - start)
                try:
                    shared.append(self._threads.submit(move, *chunk))
                except RuntimeError as error:
                    if "shutdown" not in str(error):
                        raise
                    move(*chunk)  # Python is exiting, and has stopped the threads.
            for future in shared:
                future.result()
        finally:  # After an error or Ctrl-C, no thread may touch memory that the caller frees.
            wait([future for future in shared if not future.cancel()])

    def _push_chunk(self, host: int, card: int, size: int) -> None:
        block = self._own_block()
        ctypes.memmove(block, host, size)
        if not self._driver.push(block, card, size):
            raise DeviceError(f"the driver refused to copy {size} bytes to the GPU at {card:#x}")

    def _pull_chunk(self, host: int, card: int, size: int) -> None:
        block = self._own_block()
        if not self._driver.pull(block, card, size):
            raise DeviceError(f"the driver refused to copy {size} bytes from the GPU at {card:#x}")
        ctypes.memmove(host, block, size)

    def _own_block(self) -> int:
        """Return this thread's pinned block. It is kept, since pinning takes long."""
        own = self._own
        if not hasattr(own, "block"):
            if (block := self._driver.allocate_pinned(_CHUNK_SIZE)) is None:
                own.memory = ctypes.create_string_buffer(_CHUNK_SIZE)  # It is only slower.
                block = ctypes.addressof(own.memory)
            own.block = block
        return int(own.block)
