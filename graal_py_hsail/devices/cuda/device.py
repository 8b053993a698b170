"""Each visible NVIDIA GPU is a device: `cuda` is the first, and `cuda:1` the next."""

from __future__ import annotations

from graal_py.errors import DeviceError
from graal_py_hsail.asm.module import Module
from graal_py_hsail.devices import card_name
from graal_py_hsail.devices.cuda.driver import Driver, open_driver
from graal_py_hsail.devices.cuda.executable import CudaExecutable
from graal_py_hsail.devices.cuda.program import ARCHITECTURES
from graal_py_hsail.devices.gpu.device import GpuDevice
from graal_py_hsail.devices.interface import Executable
from graal_py_hsail.devices.llvm.disk_cache import CachedModule

_MAX_NAME_LENGTH = 256


class CudaDevice(GpuDevice):
    def __init__(self, driver: Driver) -> None:
        self.driver, self.name = driver, card_name(driver.ordinal)
        major, minor = (driver.attribute(f"COMPUTE_CAPABILITY_{x}") for x in ("MAJOR", "MINOR"))
        self._capability = f"compute capability {major}.{minor}"
        usable = [number for number in ARCHITECTURES if number <= 10 * major + minor]
        if not usable:
            raise DeviceError(f"the cuda device needs a Volta GPU or later, not {self._capability}")
        self.architecture = usable[-1]
        super().__init__(
            driver,
            memory_size=driver.call("cuDeviceTotalMem", driver.card),
            multiprocessors=driver.attribute("MULTIPROCESSOR_COUNT"),
            max_workgroup_size=driver.attribute("MAX_THREADS_PER_BLOCK"),
            max_group_memory=driver.attribute("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN"),
        )

    @property
    def description(self) -> str:
        padded = self.driver.call("cuDeviceGetName", _MAX_NAME_LENGTH, self.driver.card)
        model = padded.partition(b"\0")[0].decode()
        return (
            f"{model}, {self._capability}, {self.multiprocessors} multiprocessors, "
            f"{self.memory_size / 2**30:.0f} GiB"
        )

    def load(self, module: Module) -> Executable:
        return CudaExecutable(self, CachedModule(module))

    def load_text(self, text: str) -> Executable:
        return CudaExecutable(self, CachedModule(text))


def open_device(ordinal: int = 0) -> CudaDevice:
    return CudaDevice(open_driver(ordinal))
