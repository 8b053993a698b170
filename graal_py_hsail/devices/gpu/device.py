"""A device with memory of its own is built on any driver here."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from graal_py.tiles import TileLimits
from graal_py_hsail.devices.arrays import ResidentArray, card_interface
from graal_py_hsail.devices.capabilities import DEFAULT_BATCH_MEMORY, Capabilities
from graal_py_hsail.devices.gpu.arrays import DeviceArray, card_of, settled_address
from graal_py_hsail.devices.gpu.buffers import CardBuffer
from graal_py_hsail.devices.gpu.driver import CardDriver
from graal_py_hsail.devices.gpu.foreign import borrow, check_card, locate
from graal_py_hsail.devices.gpu.pages import PinnedPages
from graal_py_hsail.devices.gpu.pool import Pool
from graal_py_hsail.devices.gpu.transfers import Transfers
from graal_py_hsail.devices.interface import Buffer, Bytes, Device

_MAX_POOL_CAPACITY = 8 << 30


class GpuDevice(Device):
    """Manages a card's memory. A vendor's subclass adds a finalizer and a way to launch."""

    def __init__(
        self,
        driver: CardDriver,
        *,
        memory_size: int,
        multiprocessors: int,
        max_workgroup_size: int,
        max_group_memory: int,
    ) -> None:
        self._driver = driver
        self.memory_size = memory_size
        self.multiprocessors = multiprocessors
        self.pool = Pool(driver, min(memory_size // 8, _MAX_POOL_CAPACITY))
        self.transfers = Transfers(driver)
        self.pages = PinnedPages(driver)
        self.capabilities = Capabilities(
            shares_host_memory=False,
            tiles=TileLimits(
                rows=8,
                columns=4,
                fewest=512 * multiprocessors,
                patch_rows=16,
                patch_columns=16,
                group_memory=min(max_group_memory, 48 << 10),
                overlap=12,
                registers=80,
            ),
            batch_memory=min(DEFAULT_BATCH_MEMORY, self.pool.capacity // 2),
            max_workgroup_size=max_workgroup_size,
            max_group_memory=max_group_memory,
        )

    def locate(self, array: Any, dtype: np.dtype[Any]) -> tuple[int, int]:
        if type(array) is DeviceArray and array.dtype == dtype and len(array.shape) == 1:
            is_here = card_of(array) == self._driver.ordinal
            return (settled_address(array), array.shape[0]) if is_here else (0, 0)
        return locate(self._driver, array, dtype)

    def adopt(self, value: object, name: str) -> ResidentArray | None:
        if isinstance(value, DeviceArray):
            check_card(self._driver, card_of(value), name)
            address, read_only = settled_address(value), False
            shape, dtype = value.shape, value.dtype
        elif (interface := card_interface(value, name)) is not None:
            address, read_only = borrow(self._driver, value, interface, name), interface["data"][1]
            shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
        else:
            return None
        mirror = partial(CardBuffer, name, address=address, transfers=self.transfers, memory=None)
        return ResidentArray(address, shape, dtype, read_only, mirror)

    def map(self, name: str, host: Bytes) -> Buffer:
        memory = self.pool.allocate(host.nbytes)
        return CardBuffer(name, host, memory.address, self.transfers, memory)

    def release_memory(self) -> None:
        self.pool.empty()
