"""The `graal-py compile` command prints a method's HSAIL, or another stage."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import click

from graal_py.classfile.target import extension
from graal_py.errors import CompileError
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
from graal_py_hotspot_hsail.compiler.methods import (
    entry_point,
    is_selected,
    matching_methods,
    select_method,
)
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.options import Options
from graal_py_hotspot_hsail.tooling.stages import STAGES, emit, translate_file
from graal_py_hotspot_hsail.tooling.survey import (
    Method,
    is_collection,
    methods_in_class,
    methods_in_collection,
)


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
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print which methods compile, why the others do not, and the code. Takes a jar too.",
)
@class_options
@compiler_options
def command(
    target: str,
    method: str | None,
    output: Path | None,
    stage: str,
    as_json: bool,
    classes: ClassOptions,
    options: Options,
) -> None:
    """Print the HSAIL of a Java method.

    TARGET is a class file, a .java file, or the name of a class on the class path. Without -m, a
    class that has no method named run is translated whole: every method that compiles goes into
    one module, and the others are listed with the reasons. An .hsail file is checked, and
    translated to the stage that --emit names.
    """
    refuse_to_overwrite(output, classes.files(target))
    if stage == "brig" and (as_json or (is_standard_output(output) and sys.stdout.isatty())):
        raise click.UsageError("BRIG is binary, so it needs a file of its own (-o)")
    with Progress(f"compiling {target}") as progress:
        if extension(target) == ".hsail":
            if method or options != Options() or STAGES.index(stage) < STAGES.index("hsail"):
                raise click.UsageError("an .hsail file can only be translated to a later stage")
            outcome = _Outcome({}, translate_file(Path(target), stage))
        elif as_json and is_collection(target):
            found, unread = methods_in_collection(
                Path(target), classes.classpath, classes.jdk, options
            )
            named = [m for m in found if not method or is_selected(method, m.name, m.descriptor)]
            outcome = _Outcome(_check(named, progress), unread=unread)
        else:
            new_vm = classes.loader(target, options)
            outcome = _compile_class(new_vm, method, stage, progress)
            if as_json and method is None and not outcome.verdicts:
                outcome.verdicts = _check(methods_in_class(new_vm), progress)
    for problem in outcome.unread:
        click.echo(f"skipped a class: {problem}", err=True)
    if as_json:
        _write(output, _to_json(outcome, stage))
    else:
        for each, error in outcome.verdicts.items():
            if error and error is not outcome.error:
                click.echo(f"skipped {each}: {error}", err=True)
        if outcome.code is not None:
            _write(output, outcome.code)
    if outcome.error:
        raise outcome.error


@dataclass
class _Outcome:
    verdicts: dict[Method, CompileError | None]  # Of the methods that were looked at.
    code: str | bytes | None = None
    error: CompileError | None = None  # Why there is no code.
    unread: Sequence[CompileError] = ()  # Why some classes of a jar were not looked at.


def _compile_class(
    new_vm: Callable[[], VirtualMachine], selector: str | None, stage: str, progress: Progress
) -> _Outcome:
    vm = new_vm()
    if selector is None and not matching_methods(vm.main_class, "run"):
        return _translate_whole(new_vm, stage, progress)
    method = select_method(vm.main_class, "run" if selector is None else selector)
    outcome = _Outcome({})
    try:
        outcome.code = emit(vm, [entry_point(method)], stage)
    except CompileError as error:
        outcome.error = error
    if selector is not None:
        listed = Method(
            str(method.holder), method.name, method.descriptor, method.is_static, new_vm
        )
        outcome.verdicts[listed] = outcome.error
    return outcome


def _translate_whole(
    new_vm: Callable[[], VirtualMachine], stage: str, progress: Progress
) -> _Outcome:
    verdicts = _check(methods_in_class(new_vm), progress)
    vm = new_vm()
    good = [vm.main_class.methods[m.name, m.descriptor] for m in verdicts if not verdicts[m]]
    if not good:
        return _Outcome(
            verdicts, error=CompileError(f"{vm.main_class} has no method that compiles")
        )
    progress.activity = f"compiling {len(good)} methods together"
    return _Outcome(verdicts, emit(vm, list(map(entry_point, good)), stage))


def _check(methods: Sequence[Method], progress: Progress) -> dict[Method, CompileError | None]:
    return {method: method.check() for method in progress.counting("checking", methods)}


def _to_json(outcome: _Outcome, stage: str) -> str:
    def describe(error: CompileError) -> dict[str, object]:
        frames = list(map(asdict, error.stack_trace))
        return {"reason": error.reason, "hint": error.hint, "stack_trace": frames}

    methods = [
        {
            "class_name": method.class_name,
            "name": method.name,
            "descriptor": method.descriptor,
            "is_static": method.is_static,
            "is_kernel": method.is_kernel,
            "compiles": error is None,
            "error": error and describe(error),
        }
        for method, error in outcome.verdicts.items()
    ]
    return json.dumps({"methods": methods, stage: outcome.code}, indent=2) + "\n"


def _write(output: Path | None, result: str | bytes) -> None:
    with open_output(output) as stream:
        stream.write(result if isinstance(result, bytes) else result.encode(errors="replace"))
