"""The command `graal-py java` checks the options that `java_launch` cannot pass on as they are."""

from __future__ import annotations

import click

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.cli.java_launch import launch, names_program, split_words
from graal_py_hotspot_hsail.cli.options import (
    DEVICE,
    check_races_option,
    compiler_options,
    heap_size_option,
    jdk_option,
)
from graal_py_hotspot_hsail.options import Options
from graal_py_hsail.devices import open_device


class _JavaCommand(click.Command):
    """Lets our options be mixed with the JVM's, and leaves all after the main class alone."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ours, _ = ctx.meta["java"] = split_words(args)
        return super().parse_args(ctx, list(ours))


@click.command("java", cls=_JavaCommand, options_metavar="[OPTIONS] JAVA-ARGUMENTS...")
@click.option(
    "--device",
    type=DEVICE,
    help="Offload even small jobs, to this device.  [default: wherever they are fastest]",
)
@click.option("--require-offload", is_flag=True, help="Stop if a parallel stream stays on the JVM.")
@click.option("--report", is_flag=True, help="At the end, print a table of the call sites.")
@click.option("--jdk-sums", is_flag=True, help="Round even large sums of doubles as the JDK does.")
@check_races_option
@heap_size_option
@jdk_option
@compiler_options
def command(
    device: str | None,
    require_offload: bool,
    report: bool,
    jdk_sums: bool,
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
    ours, words = click.get_current_context().meta["java"]
    asks_version = {"-version", "--version"} & set(words)
    if not (names_program(words) or asks_version or any(w.startswith("@") for w in words)):
        raise click.UsageError("name a main class, or a jar with -jar")
    if check_races and device not in (None, "sim"):
        raise click.UsageError("--check-races needs --device sim")
    if device and device.startswith("cuda"):
        open_device(device)  # A missing GPU is an error before the program starts.
    flags = [flag for flag in ours if not flag.startswith(("--jdk=", "--disable="))]
    flags += [f"--disable={phase}" for phase in options.disable]  # Commas part the agent's options.
    launch(str(find_jdk(jdk).home), flags, words)
