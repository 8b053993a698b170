"""Compares one launch with the JVM, for `graal-py run --verify` and the `graal_verify` fixture."""

from __future__ import annotations

from collections.abc import Callable

import jpype

from graal_py.errors import Error, JavaException
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.jvm.machine import python_text
from graal_py_hotspot_hsail.jvm.values import JavaValues, kernel_loader
from graal_py_hotspot_hsail.python.request import checked_range
from graal_py_hotspot_hsail.testing.reference import tester_class


class Mismatch(Error):
    """The device and the JVM disagree."""


def verify(
    method: JavaMethod,
    n: object,
    args: tuple[object, ...],
    launch: Callable[[], object],
    device: str,
    ulps: int,
    group: object = None,
) -> None:
    """Raise Mismatch unless a launch and the JVM give the same results.

    `launch` runs the kernel on `args`, in place, and the JVM runs it on a copy.
    A JavaException is raised only if the JVM throws the same. The reference JVM must be running.
    """
    loader = kernel_loader(method, jpype.JClass("java.lang.ClassLoader").getPlatformClassLoader())
    before = JavaValues(loader)
    expected = before.arguments(method, n, args)
    call, outcome, thrown = before.call(method, n, expected), tester_class("Outcome"), None
    grid = checked_range(n if method.parameters[-1] == "I" else int(call.count()), group)
    try:
        launch()
    except JavaException as error:
        thrown = error
    comparison = tester_class("Comparison")(device, ulps, 0)
    work_item = -1 if thrown is None or thrown.work_item is None else thrown.work_item
    actual = (
        outcome(thrown.class_name, thrown.message, work_item, None) if thrown else outcome.NORMAL
    )
    ints = jpype.JInt[:]
    comparison.compareOutcomes(
        actual, outcome.onJvm(call, ints(grid.size), grid.group and ints(grid.group))
    )
    results = JavaValues(loader).arguments(method, n, args)
    for name, result, wanted in zip(method.parameter_names, results, expected, strict=False):
        comparison.compare(name, result, wanted)
    if comparison.hasDifferences():
        raise Mismatch(python_text(comparison.report()))
    if thrown:
        raise thrown
