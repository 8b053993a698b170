"""`graal-py java`."""

from __future__ import annotations

import os
from functools import partial

import click

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.cli.options import (
    check_races_option,
    compiler_options,
    heap_size_option,
    jdk_option,
)
from graal_py_hotspot_hsail.jvm.command_line import parse_command
from graal_py_hotspot_hsail.jvm.host import Host
from graal_py_hotspot_hsail.jvm.program import best_device, run_program
from graal_py_hotspot_hsail.options import Options
from graal_py_hsail.devices import DEVICE_NAMES, open_device


class _JavaCommand(click.Command):
    """Our options may be mixed with the JVM's, and all after the main class is the program's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [p for p in self.get_params(ctx) if isinstance(p, click.Option)]
        is_flag = {name: o.is_flag for o in options for name in (*o.opts, *o.secondary_opts)}
        ours: list[str] = []
        theirs: list[str] = []
        rest = list(args)
        while rest and not _names_program(theirs):
            if (name := rest[0].partition("=")[0]) in is_flag:
                count = 1 if is_flag[name] or "=" in rest[0] else 2
                ours, rest = ours + rest[:count], rest[count:]
            elif (word := rest.pop(0)) != "--":
                theirs.append(word)
        ctx.meta["java"] = theirs + rest
        return super().parse_args(ctx, ours)


def _names_program(words: list[str]) -> bool:
    try:
        return bool(parse_command(words).main)
    except ValueError:
        return False


@click.command("java", cls=_JavaCommand, options_metavar="[OPTIONS] JAVA-ARGUMENTS...")
@click.option(
    "--device",
    type=click.Choice(DEVICE_NAMES),
    help="Offload even small jobs, to this device.  [default: cuda if present, else cpu]",
)
@click.option("--require-offload", is_flag=True, help="Stop if a parallel stream stays on the JVM.")
@click.option("--report", is_flag=True, help="At the end, print a table of the call sites.")
@check_races_option
@heap_size_option
@jdk_option
@compiler_options
def command(
    device: str | None,
    require_offload: bool,
    report: bool,
    check_races: bool,
    heap_size: int | None,
    jdk: str | None,
    options: Options,
) -> None:
    """Run a Java program as `java` does, and offload its parallel streams.

    \b
      graal-py java -cp out Main ARG...
      graal-py java -Xmx4g -jar app.jar ARG...
    """
    words, found = click.get_current_context().meta["java"], find_jdk(jdk)
    try:
        program = parse_command(words)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    if not program.main:
        if not {"-version", "--version"} & set(words):
            raise click.UsageError("name a main class, or a jar with -jar")
        os.execv(found.tool("java"), ["java", *words])
    if check_races and (device := device or "sim") != "sim":
        raise click.UsageError("--check-races needs --device sim")
    if device == "cuda":
        open_device(device)  # A missing GPU is an error before the program starts.
    required = require_offload or check_races  # A rerun on the JVM would hide the race.
    always = required or device is not None
    opener = partial(open_device, device) if device else best_device
    host = Host(
        opener, options, heap_size, check_races, can_fall_back=True, refuses_locks=not always
    )
    run_program(found, program, host, always=always, required=required, report=report)
