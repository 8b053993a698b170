"""A module may come parsed or as text. A device that has its code cached needs only the text.

The parser and the printer are imported on first use, since such a device may need neither.
"""

from __future__ import annotations

from graal_py.errors import DeviceError
from graal_py_hsail.asm.module import Function, Module


def parse(source: Module | str) -> Module:
    """Return a module in its parsed form."""
    from graal_py_hsail.asm.parser import parse_module

    return parse_module(source) if isinstance(source, str) else source


def text_of(source: Module | str) -> str:
    """Return a module as text."""
    if isinstance(source, str):
        return source
    from graal_py_hsail.asm.assembler import HSAILAssembler

    return HSAILAssembler(source).text()


def refuse_array_kernargs(kernel: Function) -> None:
    """Raise DeviceError if a kernel argument is an array, since a dispatch cannot pass one."""
    for parameter in kernel.parameters:
        if parameter.count is not None:
            raise DeviceError(f"the kernel argument {parameter.name} of &{kernel.name} is an array")
