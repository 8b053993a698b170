"""Defines `graal-py test`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from graal_py_hotspot_hsail.cli.options import (
    DEVICE,
    ClassOptions,
    check_races_option,
    class_options,
    compiler_options,
    heap_size_option,
)
from graal_py_hotspot_hsail.jvm.jar import agent_jar
from graal_py_hotspot_hsail.options import Options

if TYPE_CHECKING:
    from pytest import ExceptionInfo

_PLUGIN = "graal_py_hotspot_hsail.testing.plugin"


class _InterruptWatch:
    """Notes a Ctrl-C, for which pytest's status is the same as for an error in collection."""

    has_seen_one = False

    def pytest_keyboard_interrupt(self, excinfo: ExceptionInfo[BaseException]) -> None:
        self.has_seen_one = excinfo.type is KeyboardInterrupt


@click.command("test", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="PATH... [PYTEST-OPTION...]")
@click.option(
    "--device",
    "devices",
    type=DEVICE,
    multiple=True,
    help="Where the kernels run. Repeatable.  [default: sim]",
)
@click.option(
    "--timeout", type=click.FloatRange(0), metavar="SECONDS", help="For each case.  [default: 60]"
)
@click.option("--print-classpath", is_flag=True, help="Say where KernelTester is, and stop.")
@check_races_option
@heap_size_option
@class_options
@compiler_options
def command(
    words: tuple[str, ...],
    devices: tuple[str, ...],
    timeout: float | None,
    print_classpath: bool,
    check_races: bool,
    heap_size: int | None,
    classes: ClassOptions,
    options: Options,
) -> None:
    """Run JUnit-style kernel tests: each Java class that extends KernelTester.

    Other options, such as -k, -x and --junitxml, go to pytest.
    """
    if print_classpath:
        click.echo(agent_jar(classes.jdk))
        return
    if check_races and devices and "sim" not in devices:
        raise click.UsageError("--check-races needs --device sim")
    import pytest

    values = asdict(options) | {"device": devices, "timeout": timeout, "heap_size": heap_size}
    values |= {"classpath": tuple(classes.classpath), "jdk": classes.jdk}
    values["substitutions"] = tuple(map("=".join, options.substitutions))
    switches = {
        "no-inline-everything": not values.pop("inline_everything"),
        "check-races": check_races,
    }
    flags = [f"--graal-{name}" for name, is_set in switches.items() if is_set]
    for name, value in values.items():
        given = value if isinstance(value, tuple) else () if value is None else (value,)
        flags += [f"--graal-{name.replace('_', '-')}={item}" for item in given]
    # It wants to rewrite the asserts of the packages that come with a plugin, and ours are loaded.
    quiet = "-Wignore::pytest.PytestAssertRewriteWarning"
    status = pytest.main(["-p", _PLUGIN, *flags, *words, quiet], [watch := _InterruptWatch()])
    if watch.has_seen_one:
        raise KeyboardInterrupt
    raise click.exceptions.Exit(2 if status == pytest.ExitCode.USAGE_ERROR else int(bool(status)))
