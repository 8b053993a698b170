"""A device offers memory, and launches a module's kernels on it."""

from __future__ import annotations

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from graal_py.errors import DeviceError
from graal_py_hsail.asm.module import Function, Module
from graal_py_hsail.devices.arrays import ResidentArray, card_interface
from graal_py_hsail.devices.capabilities import Capabilities
from graal_py_hsail.devices.grid import Extent, Grid, format_extent
from graal_py_hsail.devices.source import parse

if TYPE_CHECKING:
    from graal_py_hsail.devices.simulator.inspection import Inspection

Bytes = NDArray[np.uint8]

_read_pointer, _DATA_OFFSET = ctypes.c_size_t.from_address, object.__basicsize__


def address_of(array: NDArray[Any]) -> int:
    """Return `array.ctypes.data` in a tenth of the time. In NumPy's ABI it is the first field."""
    return _read_pointer(id(array) + _DATA_OFFSET).value


def locate_on_host(array: Any, dtype: np.dtype[Any]) -> tuple[int, int]:
    """Return the address and length of a plain, writable NumPy vector, or else zeros."""
    plain = type(array) is np.ndarray and array.dtype is dtype and array.ndim == 1
    return (address_of(array), len(array)) if plain and array.flags.carray else (0, 0)


@dataclass(eq=False)
class Buffer:
    """A buffer is host memory as a device sees it, at `address`.

    `name` is for the device's reports.

    This class serves devices that work in the host's memory. The others keep a copy, which is
    undefined until it is pushed or cleared, and is freed along with the buffer. Ranges are in
    bytes, and the transfers return how many they moved.
    """

    name: str
    host: Bytes
    address: int

    def push(self, start: int = 0, stop: int | None = None) -> int:
        """Let the next launch see what the host wrote."""
        return 0

    def pull(self, start: int = 0, stop: int | None = None) -> int:
        """Let the host see what launches wrote."""
        return 0

    def clear(self, start: int, stop: int) -> None:
        """Let the next launch see zeros."""
        self.host[start:stop] = 0


@dataclass(slots=True)
class Dispatch:
    """A dispatch is one launch of a kernel, for each work-item of a grid."""

    kernel: str
    grid: Grid
    arguments: Sequence[int]  # One for each kernarg, as unsigned bits; a pointer is an address.
    buffers: Sequence[Buffer] = ()  # The mapped memory that the launch may touch.
    call_depth: int = 1024  # This many nested calls must fit.
    # Run the work-items one at a time: by their flattened ids, or if the device likes by groups.
    serial: bool = False
    inspection: Inspection | None = None  # Only the simulator can honour it.
    refilled: Sequence[Buffer] = ()  # The buffers that a repeater pushes before each run.

    def find_kernel(self, module: Module) -> Function:
        """Return the kernel to launch, or raise DeviceError if this dispatch does not suit it."""
        kernel = module.functions.get(self.kernel)
        if kernel is None or not kernel.is_kernel:
            raise DeviceError(f"the module has no kernel named {self.kernel!r}")
        if (given := len(self.arguments)) != (count := len(kernel.parameters)):
            raise DeviceError(f"&{kernel.name} takes {count} arguments, not {given}")
        return kernel

    def find_group(self, kernel: Function, most: int) -> Extent | None:
        """Return the work-group that the grid or the kernel asks for, if either does.

        It raises DeviceError if they disagree, or ask for more than `most` work-items.
        """
        group, rank = self.grid.group, len(self.grid.size)
        if required := kernel.required_workgroup_size:
            while len(required) > rank and required[-1] == 1:
                required = required[:-1]
            if len(required) > rank or group not in (None, required):
                given = f"not {format_extent(group)}" if group else "which the grid cannot have"
                raise DeviceError(
                    f"&{kernel.name} requires work-groups of {format_extent(required)}, {given}"
                )
            group = required
        if group and prod(group) > most:
            raise DeviceError(
                f"&{kernel.name} runs in work-groups of 1 to {most}, not {format_extent(group)}"
            )
        return group


class Executable(ABC):
    """An executable is a module that is ready to run.

    Its global variables last from launch to launch.
    """

    @abstractmethod
    def launch(self, dispatch: Dispatch) -> None:
        """Return when every work-item is done. Raises DeviceError for a fault."""

    def repeater(self, dispatch: Dispatch) -> Callable[[Iterable[int]], None] | None:
        """Return a quicker `launch` of this dispatch with other arguments, for one thread's use.

        Each run also pushes what is `refilled`, and pulls all the buffers. Once a run has raised,
        there must be no other. A device need not have one, least of all where the work dwarfs a
        launch.
        """
        return None


class Device(ABC):
    """A device runs HSAIL modules. It is safe to use from several threads."""

    name: str
    capabilities = Capabilities()

    @property
    @abstractmethod
    def description(self) -> str:
        """Describe the hardware in one line."""

    @abstractmethod
    def load(self, module: Module) -> Executable:
        """Finalize a parsed module."""

    def load_text(self, text: str) -> Executable:
        """Finalize a module's text. A device that finds its code in the cache need not parse it."""
        return self.load(parse(text))

    def locate(self, array: Any, dtype: np.dtype[Any]) -> tuple[int, int]:
        """Return the address and length of a plain, writable vector that needs no `map`, or 0s."""
        return 0, 0

    def adopt(self, value: object, name: str) -> ResidentArray | None:
        """Find an array in the device's own memory, and put launches after its pending work.

        The result is None if the value lies on no device. An array that this device cannot use
        where it lies raises TypeError or ValueError, whose message calls it `name`.
        """
        if card_interface(value, name) is not None:
            raise TypeError(f"{name} is on a GPU, which the {self.name} device cannot reach")
        return None

    def map(self, name: str, host: Bytes) -> Buffer:
        """Make contiguous host memory, which may be empty or read-only, visible to launches."""
        return Buffer(name, host, address_of(host))

    def release_memory(self) -> None:  # noqa: B027
        """Give back the memory that the device keeps for later launches."""

    def map_at(self, name: str, host: Bytes, address: int) -> Buffer | None:
        """Map memory at a page-aligned address, or return None if it cannot be put there."""
        return None
