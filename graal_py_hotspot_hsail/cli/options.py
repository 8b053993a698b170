"""Defines the flags that several commands share."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.compiler.classes import find_kernel_class
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.memory.config import OOP_ENCODINGS
from graal_py_hotspot_hsail.options import MATH_MODES, OPTIONAL_PHASES, Options
from graal_py_hsail.asm.instructions import MAX_REGISTER_SLOTS, MIN_REGISTER_SLOTS
from graal_py_hsail.devices import DEVICE_NAMES, device_name

Callback = Callable[..., None]

_DEFAULTS = Options()
_SIZE_SHIFTS = {"k": 10, "m": 20, "g": 30}


@dataclass(frozen=True)
class ClassOptions:
    """Holds the flags that say where classes come from."""

    classpath: list[str]
    jdk: str | None

    def loader(self, target: str, options: Options) -> Callable[[], VirtualMachine]:
        """Return a function that makes virtual machines, having run javac at most once."""
        found = find_kernel_class(target, self.classpath, find_jdk(self.jdk))
        return partial(VirtualMachine, found, None, self.jdk, options)

    def load(self, target: str, options: Options) -> VirtualMachine:
        return VirtualMachine(target, self.classpath, self.jdk, options)

    def files(self, target: str) -> list[Path]:
        """Return the files that a command reads, and so must not write."""
        return [Path(target), *map(Path, self.classpath)]


def byte_size(text: str) -> int:
    """Read a size in the form of the JVM's -Xmx, such as `512m` or `2g`."""
    shift = _SIZE_SHIFTS.get(text[-1:].lower(), 0)
    digits = text[:-1] if shift else text
    if not digits.isdecimal() or not int(digits):
        raise ValueError(f"{text!r} is not a size such as 65536, 512m or 2g")
    return int(digits) << shift


class _DeviceChoice(click.Choice):  # type: ignore[type-arg]
    """Takes the name of a device, or the number of a GPU as in `cuda:1`."""

    def get_metavar(self, *context: object, **more: object) -> str:
        return f"[{'|'.join(DEVICE_NAMES)}|cuda:N]"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            return device_name(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)


DEVICE = _DeviceChoice(DEVICE_NAMES)
method_option = click.option(
    "-m",
    "--method",
    metavar="METHOD",
    help="A name, or a name and descriptor such as 'run([FI)V'.  [default: run]",
)
device_option = click.option(
    "--device",
    type=DEVICE,
    default="sim",
    show_default=True,
    help="Where the kernels run.",
)
check_races_option = click.option(
    "--check-races", is_flag=True, help="On sim, fail if two work-items race for one place."
)
heap_size_option = click.option(
    "--heap-size",
    type=byte_size,
    metavar="BYTES",
    help="The most that Java objects may take, such as 512m or 2g.",
)
jdk_option = click.option(
    "--jdk",
    metavar="HOME",
    help="The JDK whose library is compiled in.  [default: JAVA_HOME, then java on PATH]",
)
_CLASSPATH = click.option(
    "-cp",
    "-classpath",
    "--classpath",
    "--class-path",
    "classpath",
    metavar="PATH",
    multiple=True,
    help=f"Folders, jars and 'lib/*', separated by '{os.pathsep}'.",
)
_COMPILER_FLAGS = (
    click.option(
        "--inline-everything/--no-inline-everything",
        default=_DEFAULTS.inline_everything,
        help="Inline calls, or leave them as HSAIL calls.  [default: inline]",
    ),
    click.option(
        "--compressed-oops",
        type=click.Choice(list(OOP_ENCODINGS)),
        default=_DEFAULTS.compressed_oops,
        show_default=True,
        help="How the heap stores references.",
    ),
    click.option(
        "--math",
        type=click.Choice(MATH_MODES),
        default=_DEFAULTS.math,
        show_default=True,
        help="Within 1 ulp, StrictMath's bits, or speed before accuracy.",
    ),
    click.option(
        "--max-registers",
        type=click.IntRange(MIN_REGISTER_SLOTS, MAX_REGISTER_SLOTS),
        metavar="N",
        help="In 32-bit slots. Few of them force spills.",
    ),
    click.option(
        "--disable",
        metavar="PHASE",
        multiple=True,
        callback=lambda ctx, flag, values: tuple(n for v in values for n in v.split(",")),
        help=f"Optional phases to skip, separated by commas: {', '.join(OPTIONAL_PHASES)}.",
    ),
    click.option(
        "--substitutions",
        "--substitute",
        metavar="OLD=NEW",
        multiple=True,
        callback=lambda ctx, flag, values: tuple(v.partition("=")[::2] for v in values),
        help="Call a static method in place of another: Lib.slow=Mine.fast. May be repeated.",
    ),
)


def class_options(command: Callback) -> Callback:
    """Adds -cp and --jdk, and passes them as `classes`, a ClassOptions."""

    @wraps(command)
    def gather(classpath: tuple[str, ...], jdk: str | None, **others: Any) -> None:
        if not classpath and "CLASSPATH" in os.environ:
            classpath = ".", os.environ["CLASSPATH"]
        entries = [entry for path in classpath for entry in path.split(os.pathsep)]
        command(classes=ClassOptions(entries, jdk), **others)

    return _CLASSPATH(jdk_option(gather))


def compiler_options(command: Callback) -> Callback:
    """Adds a flag for each field of Options, and passes them as `options`, an Options."""

    @wraps(command)
    def gather(**values: Any) -> None:
        try:
            options = Options(**{field.name: values.pop(field.name) for field in fields(Options)})
        except ValueError as error:
            raise click.UsageError(str(error)) from None
        command(options=options, **values)

    decorated: Callback = gather
    for flag in reversed(_COMPILER_FLAGS):
        decorated = flag(decorated)
    return decorated
