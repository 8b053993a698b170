"""Compares a launch with the JVM's recording, allowing only what Java itself leaves open."""

import numpy as np

import graal_py
from tests.support.interpreting import INTERPRETER, interpret

_FREE_MESSAGE = ("java.lang.NullPointerException", "java.lang.ClassCastException")


def differences(kernel, recording, device):
    """Launch a case, and list all that is not as on the JVM."""
    arguments, thrown = recording.arguments("before"), None
    try:
        if device == INTERPRETER:
            interpret(kernel, recording.range, *arguments)
        else:
            kernel.launch(recording.range, *arguments, device=device)
    except graal_py.JavaException as error:
        thrown = error
    return [
        *exception_differences(thrown, recording.exception),
        *array_differences(arguments, recording.arguments("after"), recording.ulps),
    ]


def exception_differences(got, expected):
    if got is None or expected is None:
        if got is not expected:
            yield f"threw {got}, expected {expected}"
        return
    for name in ("class_name", "work_item", "message"):
        seen, wanted = getattr(got, name), getattr(expected, name)
        if seen != wanted and not (name == "message" and expected.class_name in _FREE_MESSAGE):
            yield f"the exception's {name} is {seen!r}, expected {wanted!r}"
    if not _same_trace(got.stack_trace, expected.stack_trace):
        yield f"the exception's stack_trace is {got.stack_trace}, expected {expected.stack_trace}"


def _same_trace(got, expected):
    """Compare two stacks from the kernel up, as far as a JDK method that graal-py replaces.

    Such a method has no line, and hides its callees.
    """
    for seen, wanted in zip(reversed(got), reversed(expected), strict=False):
        if seen.line is None and seen.class_name.startswith(("java.", "jdk.")):
            return (seen.class_name, seen.method) == (wanted.class_name, wanted.method)
        if seen != wanted:
            return False
    return len(got) == len(expected)


def array_differences(got, expected, ulps, where="args"):
    if isinstance(expected, list):
        if len(got) != len(expected):
            yield f"{where} has length {len(got)}, expected {len(expected)}"
        for index, pair in enumerate(zip(got, expected, strict=False)):
            yield from array_differences(*pair, ulps, f"{where}[{index}]")
    elif isinstance(expected, np.ndarray) and isinstance(got, np.ndarray):
        if (bad := _mismatches(got, expected, ulps)).size:
            seen, wanted = (f"{x[bad[0]]} ({_bits(x)[bad[0]]:#x})" for x in (got, expected))
            yield f"{where}[{bad[0]}] is {seen}, expected {wanted}; {bad.size} of {got.size} differ"
    elif type(got) is not type(expected):
        yield f"{where} is {got!r}, expected {expected!r}"


def _mismatches(got, expected, ulps):
    """Signs and infinities are exact at any tolerance, and all NaNs are equal."""
    a, b = _bits(got), _bits(expected)
    same = a == b
    if expected.dtype.kind == "f":
        near = np.maximum(a, b) - np.minimum(a, b) <= ulps
        same |= near & np.isfinite(got) & np.isfinite(expected)
        same |= np.isnan(got) & np.isnan(expected)
    return np.flatnonzero(~same)


def _bits(array):
    return array.view(f"u{array.itemsize}")
