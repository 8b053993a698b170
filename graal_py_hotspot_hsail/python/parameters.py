"""A kernel's parameters, as Python's arguments must fill them."""

from __future__ import annotations

from collections.abc import Sequence

from graal_py.meta.kinds import OBJECT, kind_of
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.launch.dispatcher import Version
from graal_py_hotspot_hsail.python.arrays import FlatParameter
from graal_py_hotspot_hsail.python.conversions import DTYPES, to_primitive


class Parameters:
    """A method's parameters, sorted by how one version of its code takes them."""

    def __init__(self, method: JavaMethod, version: Version) -> None:
        self.version, signature = version, version.signature
        *descriptors, item = method.parameters
        names = [f"argument {name}" for name in method.parameter_names[:-1]]
        if item != "I":
            descriptors, names = [*descriptors, f"[{item}"], [*names, "n"]
        self.scalars, self.flat, self.in_heap = [], [], []
        for position, (descriptor, name) in enumerate(zip(descriptors, names, strict=True)):
            if (kind := kind_of(descriptor)) is not OBJECT:
                self.scalars.append((position, name, kind, (1 << kind.stack_kind.bits) - 1))
            elif element := signature.flat_arrays.get(position):
                written = position in signature.written_arrays
                self.flat.append(FlatParameter(position, name, element, DTYPES[element], written))
            else:
                self.in_heap.append((position, name, descriptor))
        self.use_heap = bool(self.in_heap) or version.uses_heap

    def bind_scalars(self, values: Sequence[object], bits: dict[int, int]) -> None:
        for position, name, kind, mask in self.scalars:
            bits[position] = to_primitive(values[position], kind, name) & mask
