"""Defines `graal_py.compile`, and the Kernel that it returns."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from graal_py.classfile.model import MemberRef
from graal_py.classfile.target import ClassPath, StrPath
from graal_py.float_mode import in_default_float_mode
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.compiler.artifact import CompiledCode, Request
from graal_py_hotspot_hsail.compiler.methods import (
    can_launch,
    entry_point,
    select_method,
    why_not_a_kernel,
)
from graal_py_hotspot_hsail.compiler.requests import request_code
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.options import CompressedOops, Options
from graal_py_hsail.devices import open_device
from graal_py_hsail.replacements import MathMode

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.jvm.launcher import LiveLauncher
    from graal_py_hotspot_hsail.launch.report import LaunchReport
    from graal_py_hotspot_hsail.python.launcher import Launcher
    from graal_py_hotspot_hsail.python.object_space import ObjectSpace
    from graal_py_hotspot_hsail.python.objects import JavaObject


def compile(
    target: StrPath,
    method: str = "run",
    *,
    classpath: ClassPath = None,
    jdk: StrPath | None = None,
    inline_everything: bool = True,
    compressed_oops: CompressedOops = "based",
    math: MathMode = "portable",
    max_registers: int | None = None,
    disable: Iterable[str] = (),
    substitutions: Mapping[str, str] | None = None,
) -> Kernel:
    """Compile a Java method to HSAIL. Raises CompileError for what cannot be compiled exactly.

    Args:
        target: a class file, a `.java` file, or the name of a class on the class path.
        method: a name, or a name and descriptor such as `run([FI)V`.
        classpath: folders and jars. The root of the class's own package is always on it.
        jdk: the JDK whose library is compiled in; by default JAVA_HOME, then the `java` on PATH.
        inline_everything: False leaves calls as HSAIL calls.
        compressed_oops: how references are stored in the heap.
        math: "portable" is within 1 ulp, "strict" has StrictMath's bits, "fast" trades accuracy.
        max_registers: in 32-bit slots; below HSAIL's own limit it forces spills.
        disable: the names of optional phases to skip.
        substitutions: static methods to call in place of others, as `{"Lib.slow": "Mine.fast"}`.
    """
    options = Options.from_keywords(
        inline_everything=inline_everything,
        compressed_oops=compressed_oops,
        math=math,
        max_registers=max_registers,
        disable=disable,
        substitutions=substitutions,
    )
    vm = VirtualMachine(target, classpath, jdk, options)
    return Kernel(vm, select_method(vm.main_class, method))


class Kernel:
    """A kernel is a compiled method with a heap of its own, as if it had a JVM to itself.

    See `compile`.
    """

    def __init__(
        self, vm: VirtualMachine, method: JavaMethod, code: CompiledCode | None = None
    ) -> None:
        self._vm = vm
        self._method = method
        self._code = code or _request_code(vm, method)
        self._can_launch = can_launch(method)
        self._launcher: Launcher | None = None
        self._live: LiveLauncher | None = None

    def __repr__(self) -> str:
        return f"<Kernel {self._method}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the kernel. The copy's own heap starts with this one's statics and objects."""
        return _restore, (self._runtime().space, self._method.reference, self._latest_code())

    @property
    def hsail(self) -> str:
        """Give the module as text.

        A launch that brings objects of a new class compiles it again.
        """
        return self._latest_code().hsail

    def _latest_code(self) -> CompiledCode:
        latest = self._launcher.dispatcher.latest if self._launcher else None
        return latest.code if latest else self._code

    @in_default_float_mode
    def launch(
        self,
        n: int | Any,
        *args: object,
        device: str = "sim",
        heap_size: int | None = None,
        check_races: bool = False,
        trace: int | None = None,
        group: int | tuple[int, ...] | None = None,
    ) -> LaunchReport:
        """Run work-items 0 to n - 1, or one for each object if `n` is a list, and wait for them.

        A tuple for `n` is a range of up to three dimensions, of which the first varies fastest.
        The kernel's last parameter is then the flattened id.

        Arrays are updated in place. If work-items throw, the others still finish, and then the
        exception of the lowest one is raised as a JavaException. Wrong arguments raise TypeError
        or ValueError before anything runs. If any argument is a JPype object, the launch works on
        that JVM's objects and static fields.

        Args:
            device: "sim", "cpu" or "cuda"; or "cuda:1" and so on, for another GPU than the first.
            heap_size: the most bytes that Java objects may take; by default, 1 GiB more than now.
            check_races: on "sim", raise DeviceError if work-items race for an element or a field.
            trace: on "sim", the work-item whose steps to print.
            group: the size of a work-group, which must divide the range in each dimension.
        """
        if not self._can_launch:
            raise TypeError(why_not_a_kernel(self._method))
        jpype = sys.modules.get("jpype")
        if jpype and jpype.isJVMStarted() and (live := self._live_launcher((n, *args))):
            return live.launch(n, args, open_device(device), heap_size, check_races, trace, group)
        launcher, opened = self._launcher or self._runtime(), open_device(device)
        is_plain = heap_size is None and not check_races and trace is None
        report = launcher.repeat(n, group, args, opened) if is_plain else None
        return report or launcher.launch(n, args, opened, heap_size, check_races, trace, group)

    @in_default_float_mode
    def new(self, class_name: str, *args: object) -> JavaObject:
        """Construct an object in this kernel's heap, to pass to `launch`."""
        from graal_py_hotspot_hsail.python.construction import construct

        with (space := self._runtime().space).turn():
            return construct(space, class_name, args)

    def _live_launcher(self, values: tuple[object, ...]) -> LiveLauncher | None:
        """Return the launcher for a JVM's objects, or None if the values include none."""
        from graal_py_hotspot_hsail.jvm.launcher import LiveLauncher, java_objects

        if next(java_objects(values), None) is None:
            return None
        with self._vm.lock:
            self._live = self._live or LiveLauncher(self._method, self._vm.options, values)
            return self._live

    def _runtime(self, space: ObjectSpace | None = None) -> Launcher:
        """Return the launcher. It is made on first use, since it needs NumPy and compiling not."""
        with self._vm.lock:
            if self._launcher is None:
                from graal_py_hotspot_hsail.python.launcher import Launcher
                from graal_py_hotspot_hsail.python.object_space import ObjectSpace

                self._launcher = Launcher(space or ObjectSpace(self._vm), self._method, self._code)
            return self._launcher


def _request_code(vm: VirtualMachine, method: JavaMethod) -> CompiledCode:
    return request_code(vm, Request(method.reference, entry_point(method).is_kernel))


def _restore(space: ObjectSpace, method: MemberRef, code: CompiledCode) -> Kernel:
    kernel = Kernel(space.vm, space.vm.meta.method(method), code)
    kernel._runtime(space)
    return kernel
