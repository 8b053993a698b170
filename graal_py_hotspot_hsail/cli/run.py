"""The `graal-py run` command compiles a kernel and launches it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from graal_py.classfile.target import extension
from graal_py.errors import Error
from graal_py_hotspot_hsail.cli.java_arguments import JavaArguments, parse_extent
from graal_py_hotspot_hsail.cli.literals import ArrayReader
from graal_py_hotspot_hsail.cli.options import (
    ClassOptions,
    check_races_option,
    class_options,
    compiler_options,
    device_option,
    heap_size_option,
    method_option,
)
from graal_py_hotspot_hsail.cli.output import (
    OUTPUT_FILE,
    is_standard_output,
    open_output,
    refuse_to_overwrite,
)
from graal_py_hotspot_hsail.cli.progress import Progress
from graal_py_hotspot_hsail.cli.results import collect_arrays, save, summarize
from graal_py_hotspot_hsail.compiler.methods import can_launch, select_method, why_not_a_kernel
from graal_py_hotspot_hsail.kernel import Kernel
from graal_py_hotspot_hsail.options import Options
from graal_py_hsail.devices.grid import Grid

_ARGUMENT_FORMS = """\b
Arguments, in the order of the parameters:
  3  -1.5  true  text      a number, a boolean, a char or a String
  [1,2,3]  [[1,2],[3]]     an array
  data.npy                 an array from a file, which is only read
  zeros:N  zeros:RxC       an array of zeros
  random:N  random:RxC     floats from 0 to 1, or integers from 0 to 99
  'Vec3(1,2,3)'            a new object; an instance method takes its receiver first
  null                     no array or object
"""


# Unknown options are let through because negative numbers look like them.
@click.command("run", epilog=_ARGUMENT_FORMS, context_settings={"ignore_unknown_options": True})
@click.argument("target")
@click.argument("words", nargs=-1, metavar="ARG...")
@click.option(
    "--range",
    "work_items",
    required=True,
    metavar="N",
    help="Run work-items 0 to N - 1, a range such as 64x48, or a list of objects.",
)
@click.option("--group", metavar="N", help="The size of a work-group, such as 256 or 16x16.")
@method_option
@device_option
@click.option("-o", "--out", type=OUTPUT_FILE, metavar="FILE.npz", help="Save the arrays.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="For random:N.")
@click.option("--verify", is_flag=True, help="Run it on the JVM as well, and fail if that differs.")
@click.option("--ulps", type=click.IntRange(0), metavar="N", help="For --verify: a float's leeway.")
@heap_size_option
@check_races_option
@click.option(
    "--trace", type=click.IntRange(0), metavar="N", help="On sim, print work-item N's steps."
)
@click.option(
    "--workgroup-size", type=click.IntRange(1, 1024), metavar="N", help="For an .hsail file."
)
@class_options
@compiler_options
def command(
    target: str,
    words: tuple[str, ...],
    work_items: str,
    group: str | None,
    method: str | None,
    device: str,
    out: Path | None,
    seed: int,
    verify: bool,
    ulps: int | None,
    heap_size: int | None,
    check_races: bool,
    trace: int | None,
    workgroup_size: int | None,
    classes: ClassOptions,
    options: Options,
) -> None:
    """Compile a kernel, launch it, and print a summary of each array.

    TARGET is a class file, a .java file, the name of a class on the class path, or an .hsail file.
    """
    for word in (target, *words):
        if word.startswith("--"):
            known = [flag for parameter in command.params for flag in parameter.opts]
            raise click.NoSuchOption(word, possibilities=known)
    if (check_races or trace is not None) and device != "sim":
        raise click.UsageError("--check-races and --trace need --device sim")
    if trace is not None and out and is_standard_output(out):
        raise click.UsageError("--trace and --out cannot both write to standard output")
    if ulps is not None and not verify:
        raise click.UsageError("--ulps is only for --verify")
    if group and workgroup_size:
        raise click.UsageError("give either --group or --workgroup-size")
    reader = ArrayReader(seed)
    group_size = None if group is None else parse_extent(group, "--group")
    if extension(target) == ".hsail":
        if heap_size or verify or options != Options():
            raise click.UsageError(
                "an .hsail file takes no --heap-size, --verify or compiler option"
            )
        from graal_py_hotspot_hsail.cli.hsail_launch import HSAILLaunch

        launch = HSAILLaunch(Path(target), method)
        arguments = launch.parse(words, reader)
        refuse_to_overwrite(out, [Path(target), *reader.files])
        with Progress(f"running {target} on {device}"), _refusing_arguments():
            group_size = (workgroup_size,) if workgroup_size else group_size
            grid = Grid(parse_extent(work_items, "--range"), group_size)
            launch.run(grid, device, check_races, trace)
    else:
        if workgroup_size:
            raise click.UsageError("--workgroup-size is only for .hsail files; use --group")
        vm = classes.load(target, options)
        selected = select_method(vm.main_class, method or "run")
        if not can_launch(selected):
            raise Error(why_not_a_kernel(selected))
        with Progress(f"compiling {selected}"):
            kernel = Kernel(vm, selected)
        with _refusing_arguments():
            n, arguments = JavaArguments(vm, kernel, reader).parse(selected, work_items, words)
            refuse_to_overwrite(out, [*classes.files(target), *reader.files])
            values = [value for _, value in arguments]
            run = partial(
                kernel.launch,
                *(n, *values),
                device=device,
                heap_size=heap_size,
                check_races=check_races,
                trace=trace,
                group=group_size,
            )
            with Progress(f"running {selected} on {device}"):
                if verify:
                    from graal_py_hotspot_hsail.testing import reference, verification

                    reference.start_reference_jvm(vm.jdk)
                    verification.verify(
                        selected, n, tuple(values), run, device, ulps or 0, group_size
                    )
                else:
                    run()
            if verify:
                click.echo(f"verified: {device} and the JVM agree", err=True)
        if isinstance(n, list):
            arguments.append((selected.parameter_names[-1], n))
    arrays = collect_arrays(arguments)
    if out:
        with open_output(out) as stream:
            save(arrays, stream)
    for name, array in arrays.items():
        click.echo(summarize(name, array), err=out is not None and is_standard_output(out))


@contextmanager
def _refusing_arguments() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:  # How a kernel refuses its arguments.
        raise Error(str(error)) from error
