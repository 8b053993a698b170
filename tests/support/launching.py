"""Launch HSAIL text with NumPy arguments, on a device or on gccbrig.

    launch("sim", text, 1000, x, y, 2.5)     # Once.
    module = load("gccbrig", text)           # Or many times, keeping the module's variables.
    module.launch(1000, x, y, 2.5, workgroup_size=64)

An array is passed by its address and updated in place, and a number takes its kernarg's type.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.grid import Grid, line
from graal_py_hsail.devices.interface import Dispatch
from tests.support import gccbrig

HEADER = "module &test:1:0:$full:$large:$near;\n"


class Derived(NamedTuple):
    """An argument computed from the arrays' addresses, which it finds by their kernargs' names.

    `array`, if any, is mapped under this argument's own name.
    """

    array: np.ndarray | None
    value: Callable[[dict[str, int]], int]


def load(target, text):
    """`target` is a device's name or "gccbrig"."""
    return _OnGccbrig(text) if target == "gccbrig" else _OnDevice(target, text)


def launch(target, text, grid_size, *arguments, **options):
    load(target, text).launch(grid_size, *arguments, **options)


class _Loaded:
    def __init__(self, text):
        self.module = parse_module(text)

    def launch(self, grid_size, *arguments, kernel="run", workgroup_size=None, **options):
        """`grid_size` may be a Grid, and `options` are fields of Dispatch."""
        grid = grid_size if isinstance(grid_size, Grid) else line(grid_size, workgroup_size)
        parameters = self.module.functions[kernel].parameters
        named = {p.name[1:]: argument for p, argument in zip(parameters, arguments, strict=True)}
        held = {name: a.array if isinstance(a, Derived) else a for name, a in named.items()}
        arrays = {name: a for name, a in held.items() if isinstance(a, np.ndarray)}
        assert all(array.flags.c_contiguous for array in arrays.values())

        def bits(addresses):
            values = [
                a.value(addresses) if isinstance(a, Derived) else addresses.get(name, a)
                for name, a in named.items()
            ]
            return [_bits(value, p.type) for p, value in zip(parameters, values, strict=True)]

        memory = {name: array.reshape(-1).view(np.uint8) for name, array in arrays.items()}
        self._run(kernel, grid, memory, bits, **options)


class _OnDevice(_Loaded):
    def __init__(self, name, text):
        super().__init__(text)
        self.device = open_device(name)
        self.executable = self.device.load(self.module)

    def _run(self, kernel, grid, memory, bits, **options):
        buffers = [self.device.map(name, host) for name, host in memory.items()]
        for buffer in buffers:
            buffer.push()
        arguments = bits({buffer.name: buffer.address for buffer in buffers})
        self.executable.launch(Dispatch(kernel, grid, arguments, buffers, **options))
        for buffer in buffers:
            if buffer.host.flags.writeable:
                buffer.pull()


class _OnGccbrig(_Loaded):
    def __init__(self, text):
        super().__init__(text)
        self.library = gccbrig.build(text)

    def _run(self, kernel, grid, memory, bits, serial=True):
        """gccbrig is always serial."""
        function = self.module.functions[kernel]
        arguments = bits({name: host.ctypes.data for name, host in memory.items()})
        kernarg = b""
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            kernarg += bytes(-len(kernarg) % parameter.alignment)
            kernarg += argument.to_bytes(parameter.size, "little")
        group = grid.group or function.required_workgroup_size or (64,)
        self.library.launch(kernel, grid.size, group, kernarg)


def _bits(value, type):
    if type.is_float:
        return int.from_bytes(np.array(value, f"<f{type.size}").tobytes(), "little")
    return int(value) % (1 << type.bits)
