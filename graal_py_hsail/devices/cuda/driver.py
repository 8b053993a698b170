"""The NVIDIA driver is called through cuda-bindings.

All work goes to a card's primary context. CuPy and PyTorch use that too, so their memory is valid
here. Each operation has a stream to itself while it lasts, which is not ordered with the default
stream, so it waits for no other thread or library.
"""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from time import perf_counter, sleep
from typing import Any

from graal_py.errors import DeviceError
from graal_py_hsail.devices.gpu.driver import DEFAULT_STREAM

_NON_BLOCKING, _WITHOUT_TIMING = 1, 2  # Flags for a stream and for an event.
_URGENT = -1  # A stream's priority, so that it does not queue behind the ordinary ones.
_SET_FLAG = ctypes.c_uint32(1)
_OUT_OF_MEMORY, _NOT_READY = 2, 600  # CUresults.
_SPINNING, _NAP = 0.1, 0.0005  # Seconds. A wait that is not over soon goes on in naps.
_AFTER_FORK = (
    "the GPU cannot be used in a process that was forked after its parent had used it; "
    'start the process with multiprocessing.get_context("spawn")'
)


class DriverError(DeviceError):
    """A call of the driver has failed. `status` is the name of its CUresult."""

    def __init__(self, function: str, status: str) -> None:
        super().__init__(function, status)
        self.function = function
        self.status = status

    def __str__(self) -> str:
        return f"the NVIDIA driver's {self.function} failed with {self.status}"


class KernelFault(DriverError):
    """The work that was waited for has failed."""


class _ThreadState(threading.local):
    follows_default_stream = False


class Driver:
    """Implements `CardDriver` with NVIDIA's driver.

    `with driver:` makes its context current for a while.
    """

    def __init__(self, api: Any, ordinal: int = 0) -> None:
        self.api, self.ordinal = api, ordinal
        self.reclaim: Callable[[], None] = lambda: None
        self._process = os.getpid()
        self._thread = _ThreadState()
        self._spare_streams: list[int] = []
        self._abandoned: dict[int, object] = {}  # What the streams of interrupted launches use.
        self.call("cuInit", 0)
        if ordinal and ordinal >= (count := self.count_cards()):
            last = f"cuda:{count - 1}"
            raise DeviceError(f"there is no device cuda:{ordinal}; the last visible GPU is {last}")
        self.card = self.call("cuDeviceGet", ordinal)
        self._context = self.call("cuDevicePrimaryCtxRetain", self.card)

    def __enter__(self) -> None:
        self._refuse_fork()
        self.call("cuCtxPushCurrent", self._context)

    def __exit__(self, *exception: object) -> None:
        self.api.cuCtxPopCurrent()

    def _refuse_fork(self) -> None:
        if os.getpid() != self._process:
            raise DeviceError(_AFTER_FORK)

    def call(self, function: str, *arguments: object) -> Any:
        """Return a function's first result, if any. Idle memory is given up before it fails."""
        status, *results = getattr(self.api, function)(*arguments)
        if status == _OUT_OF_MEMORY:
            self.reclaim()
            status, *results = getattr(self.api, function)(*arguments)
        if status:
            raise DriverError(function, status.name)
        return results[0] if results else None

    def count_cards(self) -> int:
        return int(self.call("cuDeviceGetCount"))

    def attribute(self, name: str) -> int:
        key = getattr(self.api.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return int(self.call("cuDeviceGetAttribute", key, self.card))

    # Memory.

    def allocate(self, size: int) -> int:
        with self:
            try:
                return int(self.call("cuMemAlloc", size))
            except DriverError as error:
                if error.status != "CUDA_ERROR_OUT_OF_MEMORY":
                    raise
                raise DeviceError(f"the GPU has no room for {size} more bytes") from error

    def free(self, address: int) -> None:
        with suppress(DeviceError), self:  # After a fault or a fork, every call fails.
            self.api.cuMemFree(address)

    def allocate_pinned(self, size: int) -> int | None:
        with self, suppress(DriverError):
            return int(self.call("cuMemHostAlloc", size, 0))
        return None

    def is_pinned(self, host: int) -> bool:
        return self.card_of(host) is not None

    def card_of(self, address: int) -> int | None:
        self._refuse_fork()
        attribute = self.api.CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
        status, ordinal = self.api.cuPointerGetAttribute(attribute, address)
        return None if status else int(ordinal)

    def push(self, host: int, card: int, size: int) -> bool:
        return self._copy("cuMemcpyHtoDAsync", card, host, size)

    def pull(self, host: int, card: int, size: int) -> bool:
        return self._copy("cuMemcpyDtoHAsync", host, card, size)

    def clear(self, card: int, size: int) -> None:
        self._complete("cuMemsetD8Async", card, 0, size)

    def _copy(self, function: str, destination: int, source: int, size: int) -> bool:
        try:
            self._complete(function, destination, source, size)
        except DriverError as error:
            if error.status != "CUDA_ERROR_INVALID_VALUE":
                raise
            return False
        return True

    # Streams.

    def _complete(self, function: str, *arguments: int) -> None:
        """Queue one short operation and wait for it, even through Ctrl-C: it uses host memory."""
        with self:
            stream = self._take_stream()
            try:
                self.call(function, *arguments, stream)
            finally:
                self.call("cuStreamSynchronize", stream)
                self._spare_streams.append(stream)

    def run(self, enqueue: Callable[[int], None], in_use: object, flag: int) -> None:
        """Have kernels queued on a stream, and wait for them.

        Ctrl-C sets the flag at that address, which makes them end, and waits for that too. After a
        second Ctrl-C the next operation waits instead. `in_use` is kept until they have ended.
        """
        with self:
            stream = self._take_stream()
            try:
                enqueue(stream)
                self.wait(stream)
            except BaseException:
                self._abandoned[stream] = in_use
                with suppress(DeviceError):  # After a fault, every call fails.
                    self._set_flag(flag, in_use)
                    self._catch_up()
                raise
            self._spare_streams.append(stream)

    def wait(self, stream: int) -> None:
        """Wait until the stream that `run` has given out is idle."""
        self._poll("cuStreamQuery", stream)

    def _set_flag(self, flag: int, in_use: object) -> None:
        """Write past running kernels. It takes a copy, since a fill would need a free core."""
        stream = int(self.call("cuStreamCreateWithPriority", _NON_BLOCKING, _URGENT))
        self.call("cuMemcpyHtoDAsync", flag, ctypes.addressof(_SET_FLAG), 4, stream)
        self._abandoned[stream] = in_use

    def follow(self, stream: int | None = None) -> None:
        with self:
            self._await_queued(DEFAULT_STREAM)
            if stream and stream != DEFAULT_STREAM:
                self._await_queued(stream)

    def follow_later(self) -> None:
        self._thread.follows_default_stream = True

    def _await_queued(self, stream: int) -> None:
        """Wait for a stream's work so far. A stream that is being fed may never become idle."""
        if self.api.cuStreamQuery(stream)[0]:
            event = self.call("cuEventCreate", _WITHOUT_TIMING)
            try:
                self.call("cuEventRecord", event, stream)
                self._poll("cuEventQuery", event)
            finally:
                self.api.cuEventDestroy(event)

    def catch_up(self) -> None:
        with self:
            self._catch_up()

    def _catch_up(self) -> None:
        for stream in list(self._abandoned):
            self._poll("cuStreamQuery", stream)
            if self._abandoned.pop(stream, None):
                self._spare_streams.append(stream)
        if self._thread.follows_default_stream:
            self._await_queued(DEFAULT_STREAM)
            self._thread.follows_default_stream = False

    def _take_stream(self) -> int:
        self._catch_up()
        try:
            return self._spare_streams.pop()
        except IndexError:
            return int(self.call("cuStreamCreate", _NON_BLOCKING))

    def _poll(self, query: str, subject: object) -> None:
        """Wait for a stream or an event by polling, since the driver's waits hold up Ctrl-C."""
        start, ask = perf_counter(), getattr(self.api, query)
        while (status := ask(subject)[0]) == _NOT_READY:
            if perf_counter() - start > _SPINNING:
                sleep(_NAP)
        if status:
            raise KernelFault(query, status.name)


def open_driver(ordinal: int) -> Driver:
    try:
        api = import_module("cuda.bindings.driver")
    except ImportError as error:
        raise DeviceError(
            "the cuda device needs the extra named cuda: pip install cuda-bindings"
        ) from error
    try:
        return Driver(api, ordinal)
    except DriverError as error:
        if error.status == "CUDA_ERROR_NOT_INITIALIZED":  # Another library used it before a fork.
            raise DeviceError(_AFTER_FORK) from error
        raise DeviceError(f"the cuda device needs an NVIDIA GPU, but {error}") from error
    except (RuntimeError, OSError) as error:  # How cuda-bindings reports a missing library.
        raise DeviceError(
            "the cuda device needs an NVIDIA GPU and its driver, but the driver cannot be loaded"
        ) from error
