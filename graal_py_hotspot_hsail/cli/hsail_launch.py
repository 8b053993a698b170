"""Launches a kernel of an HSAIL file. An array is passed as the address of its first element."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from graal_py.errors import CompileError, Error
from graal_py_hotspot_hsail.cli.literals import Array, ArrayReader, parse_scalar
from graal_py_hotspot_hsail.launch.exceptions import read_failure
from graal_py_hotspot_hsail.memory.config import WorkItemRecord
from graal_py_hotspot_hsail.python.request import (
    check_trace,
)
from graal_py_hsail.asm.instructions import Opcode, Segment, Type
from graal_py_hsail.asm.module import Address, Function, Instruction, Register, Variable
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.grid import Grid
from graal_py_hsail.devices.interface import Dispatch
from graal_py_hsail.devices.simulator.contents import dtype_of
from graal_py_hsail.devices.simulator.inspection import Inspection
from graal_py_hsail.devices.simulator.races import RaceDetector

_TYPED = re.compile(r"(.*):([su](?:8|16|32|64)|f32|f64)", re.DOTALL)
_ARRAY = re.compile(r"(zeros:|random:|\[).*|.*,.*|.*\.(?i:npy)", re.DOTALL)

# The kernargs that graal-py's own modules have beyond Java's.
_FAILURE, _LENGTH, _NEEDS_RUNTIME = "%failure", ".length", {"%heap", "%records"}


class HSAILLaunch:
    def __init__(self, path: Path, kernel: str | None) -> None:
        self._module = parse_module(path.read_text("utf-8-sig", errors="replace"), str(path))
        kernels = {name: f for name, f in self._module.functions.items() if f.is_kernel}
        name = kernel or (next(iter(kernels)) if len(kernels) == 1 else "run")
        if (found := kernels.get(name.removeprefix("&"))) is None:
            hint = f"name one of these with -m: {', '.join(kernels)}" if kernels else None
            raise CompileError(f"{path} has no kernel named {name}", hint=hint)
        self._kernel = found
        self._values: dict[str, Array | np.generic] = {}
        self._record: Array | None = None

    def parse(self, words: Sequence[str], arrays: ArrayReader) -> list[tuple[str, object]]:
        """Read the kernel's arguments. Those that graal-py adds to Java's may be left out."""
        parameters = self._kernel.parameters
        names = {parameter.name for parameter in parameters}
        if len(words) != len(parameters):
            if names & _NEEDS_RUNTIME and _FAILURE in names:
                raise Error("this kernel needs graal-py's runtime, so run its class instead")
            implied = {_FAILURE, *(name + _LENGTH for name in names)}
            parameters = [parameter for parameter in parameters if parameter.name not in implied]
        if len(words) != len(parameters):
            wanted = ", ".join(f"{parameter.type} {parameter.name}" for parameter in parameters)
            raise click.UsageError(
                f"&{self._kernel.name} takes {len(parameters)} arguments ({wanted}), "
                f"not {len(words)}"
            )
        given = {p.name: self._value(w, p, arrays) for p, w in zip(parameters, words, strict=True)}
        for name in names - given.keys():
            if name == _FAILURE:
                self._values[name] = self._record = np.zeros(WorkItemRecord.SHARED_SIZE, np.uint8)
            else:
                array = given[name.removesuffix(_LENGTH)]
                self._values[name] = np.int32(array.size if array.ndim else 0)
        self._values |= given
        return [(name[1:], value) for name, value in given.items()]

    def _value(self, text: str, parameter: Variable, arrays: ArrayReader) -> Array | np.generic:
        name, type = parameter.name, parameter.type
        if type.bits != 64 or type.is_float or not _ARRAY.fullmatch(text):
            if text.startswith("-") and not type.is_float:  # HSAIL's integers are only bits.
                type = Type(f"s{type.bits}")
            return parse_scalar("0" if text == "null" else text, dtype_of(type), name)
        if text.lower().endswith(".npy"):
            return np.atleast_1d(arrays.load(text))
        typed = _TYPED.fullmatch(text)
        element = Type(typed[2]) if typed else _element_type(self._kernel, name)
        if element is None:
            raise click.UsageError(f"give the elements of {name} a type, as in {text}:f32")
        array: Array = arrays.read(typed[1] if typed else text, dtype_of(element), 1, name)
        return array

    def run(self, grid: Grid, device_name: str, check_races: bool, trace: int | None) -> None:
        if trace is not None:
            check_trace(trace, grid.count)
        device, buffers, bits = open_device(device_name), [], []
        executable = device.load(self._module)
        for parameter in self._kernel.parameters:
            if isinstance(value := self._values[parameter.name], np.ndarray):
                buffers.append(device.map(parameter.name, value.reshape(-1).view(np.uint8)))
                buffers[-1].push()
                bits.append(buffers[-1].address)
            else:
                bits.append(int.from_bytes(value.tobytes(), "little"))
        dispatch = Dispatch(self._kernel.name, grid, bits, buffers)
        if check_races or trace is not None:
            dispatch.inspection = Inspection(RaceDetector() if check_races else None, trace)
        executable.launch(dispatch)
        for buffer in buffers:
            buffer.pull()
        if self._record is not None and (failure := read_failure(self._record)):
            raise Error(
                f"work-item {failure.work_item} threw an exception; run the class to see which"
            )


def _element_type(kernel: Function, pointer: str) -> Type | None:
    """Return the type of the last access through a kernarg, following its value down the text."""
    holders: set[Register] = set()
    found = None
    for instruction in (s for s in kernel.body if isinstance(s, Instruction)):
        address = next((o for o in instruction.operands if isinstance(o, Address)), None)
        if address is None or instruction.opcode is Opcode.LDA:
            derived = not holders.isdisjoint(instruction.read)
        else:
            derived = instruction.segment is Segment.KERNARG and address.variable == pointer
            found = instruction.type if address.register in holders else found
        if derived:
            holders.update(instruction.written)
        else:
            holders.difference_update(instruction.written)
    return found
