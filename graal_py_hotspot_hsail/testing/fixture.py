"""Implements the `graal_verify` fixture."""

from __future__ import annotations

import sys
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.target import ClassPath, StrPath
from graal_py.errors import JavaException
from graal_py_hotspot_hsail.compiler.methods import select_method
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.kernel import Kernel
from graal_py_hotspot_hsail.options import Options
from graal_py_hotspot_hsail.testing.session import Session
from graal_py_hotspot_hsail.testing.setting import Setting
from graal_py_hotspot_hsail.testing.verification import Mismatch, verify


class Verifier:
    def __init__(self, session: Session, device: str) -> None:
        self._session = session
        self._setting = session.setting(device)

    def __call__(
        self,
        target: StrPath,
        n: object,
        *args: object,
        ulps: int = 0,
        group: int | tuple[int, ...] | None = None,
        method: str = "run",
        classpath: ClassPath = None,
        jdk: StrPath | None = None,
        **options: Any,
    ) -> None:
        """Compile as `graal_py.compile` does, launch, and assert that the JVM gives the same.

        The arrays are left with the device's results. If both throw the same exception, it is
        raised as a JavaException.
        """
        __tracebackhide__ = True
        session, setting = self._session, self._setting
        given = Options.from_keywords(**options)
        chosen = replace(setting.options, **{name: getattr(given, name) for name in options})
        setting = replace(setting, options=chosen, jdk=find_jdk(jdk) if jdk else setting.jdk)
        worker, values = session.worker(setting.jdk), [n, *args]
        try:
            request = target, method, classpath or session.classpath, setting, values, ulps, group
            results, error = worker.call(session.timeout, _compile_and_verify, *request)
        finally:
            sys.stdout.write(worker.take_output())
        _update(values, results)
        if error:
            raise AssertionError(str(error)) if isinstance(error, Mismatch) else error


def _compile_and_verify(
    target: StrPath,
    name: str,
    classpath: ClassPath,
    setting: Setting,
    values: list[Any],
    ulps: int,
    group: Any,
) -> tuple[list[Any], Exception | None]:
    """Compile, launch and compare with the JVM. This runs in the worker process."""
    vm, (n, *args) = VirtualMachine(target, classpath, setting.jdk.home, setting.options), values
    method = select_method(vm.main_class, name)
    launch = partial(
        Kernel(vm, method).launch,
        *values,
        device=setting.device,
        heap_size=setting.heap_size,
        check_races=setting.check_races,
        group=group,
    )
    try:
        verify(method, n, tuple(args), launch, setting.device, ulps, group)
    except (Mismatch, JavaException) as error:
        return values, error
    return values, None


def _update(originals: list[Any], results: list[Any]) -> None:
    for index, (original, result) in enumerate(zip(originals, results, strict=True)):
        is_alike = (
            type(original) is type(result)
            and hasattr(result, "__len__")
            and len(original) == len(result)
        )
        if is_alike and isinstance(original, np.ndarray):
            if original.flags.writeable:
                original[...] = result
        elif is_alike and isinstance(original, list):
            _update(original, result)
        else:
            originals[index] = result
