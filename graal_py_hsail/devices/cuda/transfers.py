"""Copies between the host and the card.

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

from graal_py_hsail.devices.cores import usable_cores
from graal_py_hsail.devices.cuda.driver import Driver, DriverError

_CHUNK_SIZE = 4 << 20  # The bus takes some ten times longer over this than a call does.
_WORTH_SHARING = 4 * _CHUNK_SIZE
_MAX_THREADS = 8

_Move = Callable[[int, int, int], None]  # The host's address, the card's, and the size.


class Transfers:
    """A copy follows the stream's earlier work, and is done with the host's memory on return."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._threads = ThreadPoolExecutor(min(usable_cores(), _MAX_THREADS), "graal-py-transfer")
        self._own = threading.local()

    def push(self, host: int, card: int, size: int) -> None:
        if size and not self._directly(host, size, "cuMemcpyHtoD", card, host):
            self._in_chunks(self._push_chunk, host, card, size)

    def pull(self, host: int, card: int, size: int) -> None:
        if size and not self._directly(host, size, "cuMemcpyDtoH", host, card):
            self._in_chunks(self._pull_chunk, host, card, size)

    def clear(self, card: int, size: int) -> None:
        if size:
            with self._driver:
                self._await_abandoned()
                self._driver.call("cuMemsetD8", card, 0, size)

    def _await_abandoned(self) -> None:
        """A copy would wait for an interrupted launch too, but deaf to Ctrl-C."""
        if self._driver.abandoned:
            self._driver.wait()

    def _directly(self, host: int, size: int, function: str, destination: int, source: int) -> bool:
        """Leave small copies and pinned memory to the driver, and tell whether it took them."""
        with self._driver:
            self._await_abandoned()
            try:
                if size >= _WORTH_SHARING:  # This query fails for memory that is not pinned.
                    kind = self._driver.api.CUpointer_attribute.CU_POINTER_ATTRIBUTE_MEMORY_TYPE
                    self._driver.call("cuPointerGetAttribute", kind, host)
                self._driver.call(function, destination, source, size)
            except DriverError as error:  # So does a copy that runs out of a pinned range.
                if error.status != "CUDA_ERROR_INVALID_VALUE":
                    raise
                return False
        return True

    def _in_chunks(self, move: _Move, host: int, card: int, size: int) -> None:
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
        with self._driver:
            block = self._pinned_block()
            ctypes.memmove(block, host, size)
            self._driver.call("cuMemcpyHtoD", card, block, size)

    def _pull_chunk(self, host: int, card: int, size: int) -> None:
        with self._driver:
            block = self._pinned_block()
            self._driver.call("cuMemcpyDtoH", block, card, size)
            ctypes.memmove(host, block, size)

    def _pinned_block(self) -> int:
        """This thread's, which it keeps: pinning takes far longer than copying."""
        own = self._own
        if not hasattr(own, "block"):
            try:
                own.block = self._driver.call("cuMemHostAlloc", _CHUNK_SIZE, 0)
            except DriverError:  # No more can be pinned, and ordinary memory is only slower.
                own.memory = ctypes.create_string_buffer(_CHUNK_SIZE)
                own.block = ctypes.addressof(own.memory)
        return int(own.block)
