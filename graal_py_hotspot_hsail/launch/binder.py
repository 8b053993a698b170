"""Fills a kernel's slots from any source of arguments, such as Python or a live JVM."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.compiler.signature import Signature, Slot, SlotRole, length_slot
from graal_py_hotspot_hsail.launch.flat_arrays import ArrayArgument, FlatArrays
from graal_py_hotspot_hsail.launch.launch import Launch


class KernelParameter(NamedTuple):
    """Describes a parameter that a launch fills.

    An array of objects as work-items is the last one.
    """

    position: int
    name: str  # For messages.
    descriptor: str
    slot: Slot


class Arguments(Protocol):
    """Supplies a launch with its arguments.

    Its methods raise TypeError or ValueError for one that is unfit.
    """

    def scalar(self, parameter: KernelParameter) -> int:
        """Return the value of a primitive, as bits if it is a float."""

    def reference(self, parameter: KernelParameter) -> int:
        """Return the handle of an object that is in the heap by the time of the launch."""

    def array(self, parameter: KernelParameter) -> ArrayArgument | None:
        """Return the memory of a flat array, or None for null."""


class Binder:
    """Knows how one compilation of a method takes each of its parameters."""

    def __init__(self, method: JavaMethod, signature: Signature) -> None:
        *descriptors, item = method.parameters
        names = [f"argument {name}" for name in method.parameter_names[:-1]]
        if item != "I":
            descriptors, names = [*descriptors, f"[{item}"], [*names, "n"]
        parameters = [
            KernelParameter(position, name, descriptor, signature.slot_of(position))
            for position, (name, descriptor) in enumerate(zip(names, descriptors, strict=True))
        ]
        self.scalars = [  # With a mask that makes the value unsigned.
            (p, (1 << p.slot.kind.stack_kind.bits) - 1)
            for p in parameters
            if p.slot.role is SlotRole.SCALAR
        ]
        self.references = [p for p in parameters if p.slot.role is SlotRole.REFERENCE]
        self.arrays = [  # With the slot of the length.
            (p, length_slot(p.position)) for p in parameters if p.slot.role is SlotRole.ELEMENTS
        ]
        self.written = signature.written_arrays

    def bind(self, source: Arguments, launch: Launch) -> FlatArrays:
        """Give a launch its arguments. Afterwards, the result can write the flat arrays back."""
        launch.buffers = []
        for parameter, mask in self.scalars:
            launch.bits[parameter.slot] = source.scalar(parameter) & mask
        launch.handles = {p.slot: source.reference(p) for p in self.references}
        arrays = FlatArrays(launch)
        for parameter, length in self.arrays:
            is_written = parameter.position in self.written
            arrays.add(source.array(parameter), parameter.name, is_written, parameter.slot, length)
        arrays.place()
        return arrays
