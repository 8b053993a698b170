"""Implements `graal_py.methods`, which lists methods and tells which of them compile."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from graal_py.classfile import model
from graal_py.classfile.classpath import UnreadableJar, open_class_path
from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.reader import read_class
from graal_py.classfile.target import (
    ClassPath,
    StrPath,
    Target,
    class_path_entries,
    is_jar,
)
from graal_py.errors import CompileError, warn_caller
from graal_py.float_mode import in_default_float_mode
from graal_py.graph.graph import Graph
from graal_py.graph.text import format_graph
from graal_py.meta.kinds import method_name
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.compiler.classes import find_kernel_class
from graal_py_hotspot_hsail.compiler.methods import entry_point, has_kernel_shape
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.kernel import Kernel
from graal_py_hotspot_hsail.options import CompressedOops, Options
from graal_py_hsail.replacements import MathMode

if TYPE_CHECKING:
    import networkx as nx


class CompileOptions(TypedDict, total=False):
    """Lists the keywords that `graal_py.methods` shares with `graal_py.compile`."""

    inline_everything: bool
    compressed_oops: CompressedOops
    math: MathMode
    max_registers: int | None
    disable: Iterable[str]
    substitutions: Mapping[str, str]


class MethodGraph:
    """Holds a method's graph after inlining and the high tier. `str` gives its text form."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    @in_default_float_mode
    def __str__(self) -> str:
        return format_graph(self._graph)

    @in_default_float_mode
    def to_networkx(self) -> nx.MultiDiGraph[str]:
        """Export the graph to networkx.

        Nodes have `op`, `kind`, `block`, `line` and `text`; edges have `role` and `index`.
        """
        from graal_py.graph.export import to_networkx

        return to_networkx(self._graph)


@dataclass(frozen=True)
class Method:
    """Describes a method that `graal_py.methods` found.

    Each question compiles it anew, as `graal_py.compile` would, so no answer depends on another.
    """

    class_name: str
    name: str
    descriptor: str
    is_static: bool
    _new_vm: Callable[[], VirtualMachine] = field(repr=False, compare=False)

    def __str__(self) -> str:
        return method_name(self.class_name, self.name, self.descriptor)

    @property
    def is_kernel(self) -> bool:
        """Tell whether it has a kernel's shape, and so can be launched if it compiles."""
        return has_kernel_shape(self.name, self.descriptor)

    def compile(self) -> Kernel:
        vm = self._new_vm()
        return Kernel(vm, vm.main_class.methods[self.name, self.descriptor])

    def check(self) -> CompileError | None:
        """Return the error that compiling the method raises, or None if it compiles."""
        try:
            self.compile()
        except CompileError as error:
            # A copy has no traceback, which would keep a heap alive.
            return CompileError(*error.args)
        return None

    def graph(self) -> MethodGraph:
        """Build the method's graph, or raise CompileError if it does not compile."""
        vm = self._new_vm()
        entry = entry_point(vm.main_class.methods[self.name, self.descriptor])
        return MethodGraph(vm.engine.graphs([entry])[0])


def methods(
    target: StrPath,
    *,
    classpath: ClassPath = None,
    jdk: StrPath | None = None,
    **options: Unpack[CompileOptions],
) -> list[Method]:
    """List the methods of a class, or of every class in a jar or a folder.

    Constructors, class initialisers and javac's bridges are left out. The keywords are those of
    `compile`, and hold for whatever is then asked of a method. A class of a jar or a folder that
    cannot be read is left out with a warning.
    """
    settings, found_jdk = Options.from_keywords(**options), find_jdk(jdk)
    if is_collection(target):
        listed, errors = methods_in_collection(Path(target), classpath, jdk, settings)
        for error in errors:
            warn_caller(f"skipped a class: {error}")
        return listed
    found = find_kernel_class(target, classpath, found_jdk)
    return methods_in_class(partial(VirtualMachine, found, None, jdk, settings))


def is_collection(target: StrPath) -> bool:
    return is_jar(Path(target)) or Path(target).is_dir()


def methods_in_class(new_vm: Callable[[], VirtualMachine]) -> list[Method]:
    type = new_vm().main_class
    return _listed(type.name, type.methods.values(), new_vm)


def methods_in_collection(
    path: Path, classpath: ClassPath, jdk: StrPath | None, options: Options
) -> tuple[list[Method], list[CompileError]]:
    """List the methods in a jar or a folder, and the errors of the classes that cannot be read.

    Classes are not linked, so one whose superclass is missing is listed too.
    """
    if not (path.is_file() or path.is_dir()):
        raise CompileError(f"cannot read {path}: No such file or directory")
    sources = list(open_class_path([path, *class_path_entries(classpath)], find_jdk(jdk).version))
    if isinstance(sources[0], UnreadableJar):
        raise CompileError(sources[0].reason)
    found, errors = [], []
    for name in sources[0].all_names():
        try:
            file = read_class(sources[0].read(name) or b"", f"{name}.class in {path}")
        except CompileError as error:
            errors.append(error)
            continue
        new_vm = partial(VirtualMachine, Target(name, sources), None, jdk, options)
        found += _listed(name, file.methods, new_vm)
    return found, errors


def _listed(
    class_name: str,
    declared: Iterable[JavaMethod | model.MethodInfo],
    new_vm: Callable[[], VirtualMachine],
) -> list[Method]:
    name = class_name.replace("/", ".")
    return [
        Method(name, method.name, method.descriptor, bool(method.flags & model.STATIC), new_vm)
        for method in declared
        if method.name not in ("<init>", "<clinit>") and not method.flags & model.BRIDGE
    ]
