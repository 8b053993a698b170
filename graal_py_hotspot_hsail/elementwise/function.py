"""Defines `graal_py.vectorize`, and the function that it returns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from graal_py.classfile.target import ClassPath, StrPath
from graal_py.errors import JavaException
from graal_py.meta.kinds import JavaKind, kind_of
from graal_py_hotspot_hsail.compiler.methods import select_method
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.elementwise.libraries import NumPyArrays, Shape, library_of
from graal_py_hotspot_hsail.elementwise.loop import write_loop
from graal_py_hotspot_hsail.kernel import Kernel
from graal_py_hotspot_hsail.options import Options
from graal_py_hotspot_hsail.python.conversions import DTYPES, to_primitive


def vectorize(
    target: StrPath,
    method: str,
    *,
    classpath: ClassPath = None,
    jdk: StrPath | None = None,
    **keywords: Any,
) -> Vectorized:
    """Compile a static method of primitives to a function of arrays, like one of NumPy's ufuncs.

    The arguments and the keywords are those of `compile`, and so is the CompileError.
    """
    vm = VirtualMachine(target, classpath, jdk, Options.from_keywords(**keywords))
    found = select_method(vm.main_class, method)
    kernel = Kernel(vm, write_loop(found))
    parameters = dict(zip(found.parameter_names, map(kind_of, found.parameters), strict=True))
    return Vectorized(kernel, found.name, parameters, kind_of(found.result))


class Vectorized:
    """Applies a Java method to each element of its arguments. See `vectorize`."""

    def __init__(
        self, kernel: Kernel, name: str, parameters: dict[str, JavaKind], result: JavaKind
    ) -> None:
        self.__name__ = name
        self._kernel = kernel
        self._parameters = [(f"argument {key}", k, DTYPES[k]) for key, k in parameters.items()]
        self._result = DTYPES[result]

    def __repr__(self) -> str:
        kinds = ", ".join(str(kind) for _, kind, _ in self._parameters)
        return f"<Vectorized {self.__name__}({kinds})>"

    def __call__(self, *args: Any, out: Any = None, device: str | None = None) -> Any:
        """Return the method's results for the arguments, which are broadcast against each other.

        Args:
            args: arrays whose types NumPy casts safely to the parameters', or Python's numbers.
            out: an array for the results, which is then returned.
            device: by default "cpu", or the GPU on which an array lies.
        """
        if len(args) != (arity := len(self._parameters)):
            takes = f"{arity} argument{'s' * (arity != 1)}"
            raise TypeError(f"{self.__name__} takes {takes}, not {len(args)}")
        library = library_of((*args, out))
        with library.selected():
            return self._apply(library, args, out, device)

    def _apply(
        self, library: NumPyArrays, args: Sequence[Any], out: Any, device: str | None
    ) -> Any:
        arrays = [self._check(library, index, value) for index, value in enumerate(args)]
        shape = tuple(arrays[0].shape)
        if any(array.shape != shape for array in arrays):
            shape = np.broadcast_shapes(*(tuple(array.shape) for array in arrays))
        if out is not None:
            shape = self._check_out(library, out, shape)
        inputs = [
            library.packed(array, shape if math.prod(array.shape) > 1 else array.shape, dtype)
            for array, (_, _, dtype) in zip(arrays, self._parameters, strict=True)
        ]
        is_direct = out is not None and self._can_fill(library, out, inputs)
        results = out if is_direct else library.empty(shape, self._result)
        self._launch(shape, [*inputs, results], device or library.default_device)
        if out is None:
            return results if shape else results[()]
        if not is_direct:
            out[...] = results
        return out

    def reduce(self, array: Any, axis: int | None = 0, *, device: str | None = None) -> Any:
        """Combine the elements along an axis, or all of them if that is None.

        The method must be associative, but need not commute: neighbours are combined in pairs.
        """
        if [dtype for _, _, dtype in self._parameters] != [self._result] * 2:
            raise TypeError(f"{self!r} must take two values of its result's type to reduce")
        library = library_of([array])
        with library.selected():
            return self._reduce(library, array, axis, device)

    def _reduce(
        self, library: NumPyArrays, array: Any, axis: int | None, device: str | None
    ) -> Any:
        rows = self._check(library, 0, array)
        rows = rows.reshape(-1) if axis is None else library.move_to_front(rows, axis)
        if not len(rows):
            raise ValueError(f"{self.__name__} has no identity, so it cannot reduce no elements")
        odd_ones = []
        while (count := len(rows)) > 1:
            odd_ones += [rows[-1]] * (count % 2)
            rows = self(rows[0 : count - 1 : 2], rows[1:count:2], device=device)
        total = library.empty(tuple(rows.shape[1:]), self._result)
        total[...] = rows[0]
        for row in reversed(odd_ones):
            self(total, row, out=total, device=device)
        return total if total.shape else total[()]

    def _check(self, library: NumPyArrays, index: int, value: Any) -> Any:
        """Return an argument as an array. As in NumPy, a Python number takes the wanted type."""
        name, kind, wanted = self._parameters[index]
        if type(value) in (int, float):
            bits = to_primitive(value, kind, name) % (1 << 8 * wanted.itemsize)
            value = np.array(bits, f"u{wanted.itemsize}").view(wanted)
        array = library.adopt(value)
        if (dtype := library.dtype_of(array)) != wanted and not np.can_cast(dtype, wanted):
            raise TypeError(f"{name} is a Java {kind}, to which {dtype} cannot be cast safely")
        return array

    def _check_out(self, library: NumPyArrays, out: Any, shape: Shape) -> Shape:
        """Return the shape of the results, to which the arguments may be broadcast further."""
        if library.adopt(out) is not out:
            raise TypeError("out must be a plain array, in the same memory as the arguments")
        if not np.can_cast(self._result, dtype := library.dtype_of(out), "same_kind"):
            raise TypeError(f"out is of {dtype}, which cannot take results of {self._result}")
        if np.broadcast_shapes(shape, own := tuple(out.shape)) != own:
            raise ValueError(f"out has the shape {own}, but the results have {shape}")
        return own

    def _can_fill(self, library: NumPyArrays, out: Any, inputs: list[Any]) -> bool:
        """Tell whether the kernel may write straight to an array while it reads the others."""
        apart = all(array is out or not library.may_overlap(array, out) for array in inputs)
        return apart and library.dtype_of(out) == self._result and library.is_packed(out)

    def _launch(self, shape: Shape, arrays: list[Any], device: str) -> None:
        vectors = [array if array.ndim == 1 else array.reshape(-1) for array in arrays]
        try:
            self._kernel.launch(math.prod(shape), *vectors, device=device)
        except JavaException as error:
            index = ", ".join(map(str, np.unravel_index(error.work_item or 0, shape)))
            hint = "; ".join(filter(None, [f"it was thrown for the element [{index}]", error.hint]))
            facts = error.class_name, error.message, error.work_item, error.stack_trace
            raise JavaException(*facts, hint) from None
