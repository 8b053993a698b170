"""Defines `graal-py explore`."""

from __future__ import annotations

import os
from pathlib import Path

import click

from graal_py_hotspot_hsail.cli.options import (
    ClassOptions,
    class_options,
    compiler_options,
    method_option,
)
from graal_py_hotspot_hsail.cli.output import (
    OUTPUT_FILE,
    is_standard_output,
    open_output,
    refuse_to_overwrite,
)
from graal_py_hotspot_hsail.cli.progress import Progress
from graal_py_hotspot_hsail.compiler.methods import select_method
from graal_py_hotspot_hsail.options import Options
from graal_py_hotspot_hsail.tooling.explorer.page import explore

_USUAL_ROOTS = (".", "src", "src/main/java", "src/main/kotlin", "src/main/scala", "src/test/java")


@click.command("explore")
@click.argument("target")
@method_option
@click.option("-o", "--output", type=OUTPUT_FILE, help="The page.  [default: CLASS.html]")
@click.option(
    "--source-path",
    "-sourcepath",
    "source_path",
    metavar="PATH",
    help="Folders of source files.  [default: beside TARGET, then ., src, src/main/java, ...]",
)
@class_options
@compiler_options
def command(
    target: str,
    method: str | None,
    output: Path | None,
    source_path: str | None,
    classes: ClassOptions,
    options: Options,
) -> None:
    """Write a web page that shows how a method is compiled.

    It has the source, the bytecode, the graph after each phase, LIR, HSAIL and PTX side by side,
    and says what was inlined and which checks and allocations remain.
    """
    with Progress(f"compiling {target}"):
        vm = classes.load(target, options)
        selected = select_method(vm.main_class, method or "run")
        output = output or Path(f"{vm.main_class.name.rpartition('/')[2]}.html")
        refuse_to_overwrite(output, classes.files(target))
        if source_path is None:
            beside = Path(target).absolute().parents[: vm.main_class.name.count("/") + 1]
            roots = [*reversed(beside), *map(Path, (*classes.classpath, *_USUAL_ROOTS))]
        else:
            roots = list(map(Path, source_path.split(os.pathsep)))
        page = explore(vm, selected, roots)
    with open_output(output) as stream:
        stream.write(page.encode())
    if not is_standard_output(output):
        click.echo(f"wrote {output}", err=True)
