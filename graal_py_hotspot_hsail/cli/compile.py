"""`graal-py compile`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from graal_py.errors import CompileError
from graal_py.meta.types import JavaMethod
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
from graal_py_hotspot_hsail.methods import (
    declared_methods,
    entry_point,
    matching_methods,
    select_method,
)
from graal_py_hotspot_hsail.options import Options
from graal_py_hotspot_hsail.tooling.stages import STAGES, emit
from graal_py_hotspot_hsail.vm import VirtualMachine


@click.command("compile")
@click.argument("target")
@method_option
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write here, not to standard output.")
@click.option(
    "--emit",
    "stage",
    type=click.Choice(STAGES),
    default="hsail",
    show_default=True,
    help="The stage to print.",
)
@class_options
@compiler_options
def command(
    target: str,
    method: str | None,
    output: Path | None,
    stage: str,
    classes: ClassOptions,
    options: Options,
) -> None:
    """Print the HSAIL of a Java method.

    TARGET is a class file, a .java file, or the name of a class on the class path. Without -m, a
    class that has no method named run is translated whole: every method that compiles goes into
    one module, and the others are listed with the reasons.
    """
    refuse_to_overwrite(output, classes.files(target))
    if stage == "brig" and is_standard_output(output) and sys.stdout.isatty():
        raise click.UsageError("BRIG is binary, so name a file for it with -o")
    vm = classes.load(target, options)
    if method is not None or matching_methods(vm.main_class, "run"):
        methods = [select_method(vm.main_class, method or "run")]
    else:
        methods = _methods_that_compile(vm)
    result = emit(vm, [entry_point(each) for each in methods], stage)
    with open_output(output) as stream:
        stream.write(result if isinstance(result, bytes) else result.encode(errors="replace"))


def _methods_that_compile(vm: VirtualMachine) -> list[JavaMethod]:
    found = []
    for method in declared_methods(vm.main_class):
        try:
            vm.compile([entry_point(method)])
            found.append(method)
        except CompileError as error:
            click.echo(f"skipped {method}: {error}", err=True)
    if not found:
        raise CompileError(f"{vm.main_class} has no method that compiles")
    return found
