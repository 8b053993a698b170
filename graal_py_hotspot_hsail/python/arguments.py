"""Supplies a kernel's arguments from Python's values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from graal_py.meta.kinds import INT
from graal_py_hotspot_hsail.compiler.signature import Slot
from graal_py_hotspot_hsail.launch.binder import Binder, KernelParameter
from graal_py_hotspot_hsail.launch.flat_arrays import ArrayArgument
from graal_py_hotspot_hsail.python.card_arrays import card_identity
from graal_py_hotspot_hsail.python.conversions import (
    DTYPES,
    array_identity,
    as_vector,
    check_array,
    describe,
    to_primitive,
)
from graal_py_hotspot_hsail.python.marshalling import Marshaller
from graal_py_hsail.devices.interface import Device


class PythonArguments:
    """Checks each value against its parameter. Only a kernel with references needs a marshaller."""

    def __init__(
        self, values: Sequence[object], device: Device, marshaller: Marshaller | None = None
    ) -> None:
        self._values = values
        self._device = device
        self._marshaller = marshaller

    def scalar(self, parameter: KernelParameter) -> int:
        return to_primitive(self._values[parameter.position], parameter.slot.kind, parameter.name)

    def reference(self, parameter: KernelParameter) -> int:
        assert self._marshaller is not None
        value = self._values[parameter.position]
        return self._marshaller.to_java(value, parameter.descriptor, parameter.name)

    def array(self, parameter: KernelParameter) -> ArrayArgument | None:
        value, kind, name = self._values[parameter.position], parameter.slot.kind, parameter.name
        if value is None:
            return None
        if isinstance(vector := as_vector(value, kind), np.ndarray):
            check_array(vector, kind, 1, name)
            return ArrayArgument(array_identity(vector) if vector.size else id(value), vector)
        if resident := as_vector(self._device.adopt(value, name), kind):
            check_array(resident, kind, 1, name)
            return ArrayArgument(card_identity(resident, value), resident)
        wanted = f"a NumPy array of {DTYPES[kind]} or None"
        raise TypeError(f"{name} is a Java {kind}[], so it needs {wanted}, not {describe(value)}")


def bind_as_they_lie(
    binder: Binder,
    values: Sequence[Any],
    bits: dict[Slot, int],
    locate: Callable[[Any, np.dtype[Any]], tuple[int, int]],
) -> bool:
    """Bind scalars and plain arrays that `locate` finds, the case where microseconds count.

    If an array is in any way unusual the answer is False, and `Binder.bind` must deal with it.
    """
    for (position, name, _, slot), mask in binder.scalars:
        bits[slot] = to_primitive(values[position], slot.kind, name) & mask
    bounds: list[tuple[int, int]] = []
    for (position, _, _, slot), length_slot in binder.arrays:
        kind = slot.kind
        start, length = locate(values[position], DTYPES[kind])
        if not 0 < length <= INT.max:
            return False
        stop = start + length * kind.size
        bits[slot], bits[length_slot] = start, length
        for other_start, other_stop in bounds:
            if start < other_stop and other_start < stop:
                return False
        bounds.append((start, stop))
    return True
