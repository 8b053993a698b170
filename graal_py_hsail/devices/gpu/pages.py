"""Keeps small blocks of pinned host memory for reuse, since pinning costs more than a launch."""

from __future__ import annotations

import ctypes
import weakref

import numpy as np

from graal_py_hsail.devices.gpu.driver import CardDriver
from graal_py_hsail.devices.interface import Bytes

_PAGE_SIZE = 4096


class PinnedPages:
    """Lends out blocks that the card can copy by itself. Each returns when its array has gone."""

    def __init__(self, driver: CardDriver) -> None:
        self._driver = driver
        self._idle: dict[int, list[int]] = {}  # By their size, which is a power of two.

    def take(self, size: int) -> Bytes | None:
        """Return so many bytes, or None if no more can be pinned."""
        room = max(_PAGE_SIZE, 1 << (size - 1).bit_length())
        idle = self._idle.setdefault(room, [])
        try:
            address: int | None = idle.pop()
        except IndexError:
            address = self._driver.allocate_pinned(room)
        if address is None:
            return None
        memory = (ctypes.c_uint8 * size).from_address(address)
        weakref.finalize(memory, idle.append, address).atexit = False
        return np.frombuffer(memoryview(memory), np.uint8)
