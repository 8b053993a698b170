"""The NVIDIA driver, through cuda-bindings.

All work goes to the first visible card's primary context and its legacy default stream. CuPy and
PyTorch use both by default, so their memory is valid here and their work is ordered with ours.
"""

from __future__ import annotations

from importlib import import_module
from time import perf_counter, sleep
from typing import Any

from graal_py.errors import DeviceError

STREAM = 1  # The legacy default stream, to the driver and to `__cuda_array_interface__` alike.
ORDINAL = 0
_NOT_READY = 600  # CUDA_ERROR_NOT_READY
_SPINNING, _NAP = 0.1, 0.0005  # Seconds. A wait that is not over soon goes on in naps.


class DriverError(DeviceError):
    """A call that failed. `status` is the name of its CUresult."""

    def __init__(self, function: str, status: str) -> None:
        super().__init__(function, status)
        self.function = function
        self.status = status

    def __str__(self) -> str:
        return f"the NVIDIA driver's {self.function} failed with {self.status}"


class Driver:
    """`with driver:` makes the context current, and restores the thread's own afterwards."""

    def __init__(self, api: Any) -> None:
        self.api = api
        self.call("cuInit", 0)
        self.card = self.call("cuDeviceGet", ORDINAL)
        self._context = self.call("cuDevicePrimaryCtxRetain", self.card)
        self.abandoned: list[object] = []  # What interrupted launches may still be using.

    def __enter__(self) -> Driver:
        self.call("cuCtxPushCurrent", self._context)
        return self

    def __exit__(self, *exception: object) -> None:
        self.api.cuCtxPopCurrent()

    def call(self, function: str, *arguments: object) -> Any:
        """The function's first result, if it has one."""
        status, *results = getattr(self.api, function)(*arguments)
        if status:
            raise DriverError(function, status.name)
        return results[0] if results else None

    def wait(self, *in_use: object) -> None:
        """Until the stream is idle. It polls, since the driver's own wait would hold up Ctrl-C.

        Only the end of the process stops a kernel. So after Ctrl-C, `in_use` is kept until the next
        wait: freeing it would block.
        """
        start = perf_counter()
        try:
            while (status := self.api.cuStreamQuery(STREAM)[0]) == _NOT_READY:
                if perf_counter() - start > _SPINNING:
                    sleep(_NAP)
        except BaseException:
            self.abandoned += in_use
            raise
        self.abandoned.clear()
        if status:
            raise DriverError("cuStreamQuery", status.name)

    def card_of(self, address: int) -> int | None:
        """The ordinal of the GPU that has this memory, if any."""
        attribute = self.api.CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
        status, ordinal = self.api.cuPointerGetAttribute(attribute, address)
        return None if status else int(ordinal)

    def attribute(self, name: str) -> int:
        key = getattr(self.api.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return int(self.call("cuDeviceGetAttribute", key, self.card))


def open_driver() -> Driver:
    try:
        api = import_module("cuda.bindings.driver")
    except ImportError as error:
        raise DeviceError(
            "the cuda device needs the extra named cuda: pip install cuda-bindings"
        ) from error
    try:
        return Driver(api)
    except DriverError as error:
        raise DeviceError(f"the cuda device needs an NVIDIA GPU, but {error}") from error
    except (RuntimeError, OSError) as error:  # How cuda-bindings reports a missing library.
        raise DeviceError(
            "the cuda device needs an NVIDIA GPU and its driver, but the driver cannot be loaded"
        ) from error
