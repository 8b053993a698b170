"""Gives variables and buffers their addresses, which are never the host's."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from graal_py.errors import DeviceError
from graal_py.rounding import align
from graal_py_hsail.asm.instructions import Segment
from graal_py_hsail.asm.module import Function, Module, Variable, in_segments
from graal_py_hsail.devices.interface import Buffer
from graal_py_hsail.devices.simulator.memory import MemoryRegion

# A mapped buffer lies this far above its host memory. That keeps its alignment and its overlaps
# with other buffers, and leaves all the host's own addresses free for `map_at`.
MAPPED_BIAS = 1 << 60
_VARIABLES_START = 2 << 60
_KERNARGS_START = 3 << 60
# Unused addresses between variables, so that an access which overruns one does not hit the next.
_GLOBAL_GAP = 1 << 40
_LOCAL_GAP = 1 << 12


class Placed(NamedTuple):
    variable: Variable
    address: int


def place(variables: Iterable[Variable], start: int, gap: int = _LOCAL_GAP) -> list[Placed]:
    """Give variables their addresses.

    Each is aligned no better than it asks, which exposes accesses that assume more.
    """
    placed = []
    for variable in variables:
        placed.append(Placed(variable, start + gap + variable.alignment))
        start = end(placed, gap)
    return placed


def end(placed: Sequence[Placed], gap: int = _LOCAL_GAP) -> int:
    """Return the address at which further variables may start."""
    stop = placed[-1].address + placed[-1].variable.size if placed else 0
    return align(stop, gap)


class Layout:
    """Places a module's variables that have fixed addresses: all but functions' private ones."""

    def __init__(self, module: Module) -> None:
        functions = module.functions.values()
        declared = [*module.variables, *(v for function in functions for v in function.variables)]
        shared = in_segments(declared, Segment.GLOBAL, Segment.READONLY)
        placed = place(shared, _VARIABLES_START, _GLOBAL_GAP)
        self.regions = [_initialized(*entry) for entry in placed]
        self.group = place(in_segments(declared, Segment.GROUP), 0)
        self.private = place(in_segments(module.variables, Segment.PRIVATE), 0)
        for kernel in functions:
            if kernel.is_kernel:
                placed += place(kernel.parameters, _KERNARGS_START, _GLOBAL_GAP)
        # By identity: variables of different functions may be equal.
        self._addresses = {id(v): address for v, address in placed + self.group + self.private}

    def address(self, variable: Variable) -> int | None:
        return self._addresses.get(id(variable))

    def kernarg_regions(self, kernel: Function, arguments: Sequence[int]) -> list[MemoryRegion]:
        regions = []
        for parameter, bits in zip(kernel.parameters, arguments, strict=True):
            data = np.frombuffer(bits.to_bytes(parameter.size, "little"), np.uint8)
            regions.append(MemoryRegion(parameter.name, self._addresses[id(parameter)], data))
        return regions


def _initialized(variable: Variable, address: int) -> MemoryRegion:
    data = np.zeros(variable.size, np.uint8)
    values = [value.bits for value in variable.initializer or ()]
    data.view(f"u{variable.type.size}")[: len(values)] = values
    data.flags.writeable = variable.segment is Segment.GLOBAL
    return MemoryRegion(variable.name, address, data)


def buffer_regions(buffers: Sequence[Buffer]) -> list[MemoryRegion]:
    """Make a region of each buffer. Two may share addresses only if they share host memory."""
    furthest: Buffer | None = None
    for buffer in sorted((b for b in buffers if len(b.host)), key=lambda b: b.address):
        if furthest and buffer.address < _stop(furthest) and _bias(buffer) != _bias(furthest):
            raise DeviceError(
                f"the buffers {furthest.name!r} and {buffer.name!r} are different memory,"
                f" but both lie at {buffer.address:#x}"
            )
        if not furthest or _stop(buffer) > _stop(furthest):
            furthest = buffer
    return [
        MemoryRegion(f"buffer {buffer.name!r}", buffer.address, buffer.host) for buffer in buffers
    ]


def _stop(buffer: Buffer) -> int:
    return buffer.address + len(buffer.host)


def _bias(buffer: Buffer) -> int:
    return buffer.address - buffer.host.ctypes.data
