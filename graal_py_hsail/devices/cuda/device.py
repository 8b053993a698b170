"""The first NVIDIA GPU that the process can see. `CUDA_VISIBLE_DEVICES` chooses another."""

from __future__ import annotations

from typing import Any

import numpy as np

from graal_py.errors import DeviceError
from graal_py.tiles import TileLimits
from graal_py_hsail.asm.module import Module
from graal_py_hsail.devices.arrays import ResidentArray
from graal_py_hsail.devices.capabilities import DEFAULT_BATCH_MEMORY, Capabilities
from graal_py_hsail.devices.cuda.arrays import adopt, locate
from graal_py_hsail.devices.cuda.driver import Driver, open_driver
from graal_py_hsail.devices.cuda.executable import CudaExecutable
from graal_py_hsail.devices.cuda.finalizer import ARCHITECTURES
from graal_py_hsail.devices.cuda.memory import CardBuffer, Pool
from graal_py_hsail.devices.interface import Buffer, Bytes, Device, Executable

_MAX_POOL_CAPACITY = 8 << 30
_MAX_NAME_LENGTH = 256


class CudaDevice(Device):
    name = "cuda"

    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        major, minor = (driver.attribute(f"COMPUTE_CAPABILITY_{x}") for x in ("MAJOR", "MINOR"))
        self._capability = f"compute capability {major}.{minor}"
        usable = [number for number in ARCHITECTURES if number <= 10 * major + minor]
        if not usable:
            raise DeviceError(f"the cuda device needs a Volta GPU or later, not {self._capability}")
        self.architecture = usable[-1]
        self.multiprocessors = driver.attribute("MULTIPROCESSOR_COUNT")
        self._memory_size: int = driver.call("cuDeviceTotalMem", driver.card)
        self.pool = Pool(driver, min(self._memory_size // 8, _MAX_POOL_CAPACITY))
        self.capabilities = Capabilities(
            shares_host_memory=False,
            tiles=TileLimits(rows=4, columns=4, fewest=512 * self.multiprocessors),
            batch_memory=min(DEFAULT_BATCH_MEMORY, self.pool.capacity // 2),
            max_workgroup_size=driver.attribute("MAX_THREADS_PER_BLOCK"),
            max_group_memory=driver.attribute("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN"),
        )

    @property
    def description(self) -> str:
        padded = self.driver.call("cuDeviceGetName", _MAX_NAME_LENGTH, self.driver.card)
        model = padded.partition(b"\0")[0].decode()
        return (
            f"{model}, {self._capability}, {self.multiprocessors} multiprocessors, "
            f"{self._memory_size / 2**30:.0f} GiB"
        )

    def load(self, module: Module) -> Executable:
        return CudaExecutable(self, module)

    def locate(self, array: Any, dtype: np.dtype[Any]) -> tuple[int, int]:
        return locate(self.driver, array, dtype)

    def adopt(self, value: object, name: str) -> ResidentArray | None:
        return adopt(self, value, name)

    def map(self, name: str, host: Bytes) -> Buffer:
        return CardBuffer.allocate(self.pool, name, host)


def open_device() -> CudaDevice:
    return CudaDevice(open_driver())
