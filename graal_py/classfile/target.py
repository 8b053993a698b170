"""Finds the class that a user names: a class file, a source file, or a class on the class path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from graal_py.classfile.classpath import (
    ClassSource,
    Folder,
    InMemory,
    UnreadableJar,
    open_class_path,
    read_class_file,
)
from graal_py.classfile.jdk import JDK
from graal_py.classfile.reader import read_class
from graal_py.classfile.sources import package_of
from graal_py.errors import CompileError

StrPath = str | os.PathLike[str]
ClassPath = StrPath | Iterable[StrPath] | None


@dataclass(frozen=True)
class Target:
    """Names the class to compile, in the internal form, and the places to look for classes in."""

    class_name: str
    sources: list[ClassSource]


def class_path_entries(classpath: ClassPath) -> list[Path]:
    if isinstance(classpath, str | os.PathLike):
        classpath = os.fspath(classpath).split(os.pathsep)
    if not isinstance(classpath, Iterable | None):
        raise TypeError(f"classpath is a path or a list of paths, not {classpath!r}")
    return [Path(entry) for entry in classpath or ()]


def extension(path: StrPath) -> str:
    """Return a file's extension in lower case. With no such file, `demo.Java` may be a class."""
    suffix = Path(path).suffix
    return suffix.lower() if os.path.exists(path) else suffix  # noqa: PTH110


def is_jar(path: Path) -> bool:
    """Tell whether a target is a jar, by its name or else by what it holds."""
    if extension(path) in (".jar", ".class", ".java") or not os.path.isfile(path):  # noqa: PTH113
        return extension(path) == ".jar"
    import zipfile  # Here, since it loads slowly.

    return zipfile.is_zipfile(path)


def find_target(
    target: StrPath | Target, classpath: ClassPath, jdk: JDK, provided: Iterable[Path] = ()
) -> Target:
    """Find a class. A source file may also use the classes in the `provided` folders."""
    if isinstance(target, Target):
        return target
    entries = class_path_entries(classpath)
    sources = list(open_class_path(entries, jdk.version))
    path = Path(target)
    if extension(path) == ".class":
        data = read_class_file(path)
        name = read_class(data, str(path)).name
        root = _package_root(path, name.count("/"))
        return Target(name, [InMemory(root.label, {name: data}), root, *sources])
    if extension(path) == ".java":
        return _compile_source(path, sources, jdk, provided)
    if (is_jar(path) or path.is_dir()) and not re.fullmatch(r"[\w$]+", str(target)):
        hint = "put it on the class path (-cp), and name one of its classes"
        raise CompileError(
            f"{path} is a {'folder' if path.is_dir() else 'jar'}, not a class", hint=hint
        )
    if path.suffix and path.is_file():
        hint = "compile it to a class file first"
        raise CompileError(f"{path} is neither a .class nor a .java file", hint=hint)
    sources = sources if entries else [Folder(Path())]
    return Target(_internal_name(os.fspath(target), sources), sources)


def _internal_name(name: str, sources: list[ClassSource]) -> str:
    """Return a class's internal name. A nested one may be given with a dot for its `$`."""
    name = name.replace(".", "/")
    for nesting in range(name.count("/") + 1):
        candidate = "$".join(name.rsplit("/", nesting))
        if any(source.read(candidate) is not None for source in sources):
            return candidate
    return name


def _compile_source(
    path: Path, sources: list[ClassSource], jdk: JDK, provided: Iterable[Path]
) -> Target:
    from graal_py.classfile.javac import compile_source  # A class file should start sooner.

    if not path.is_file():
        raise CompileError(f"cannot read {path}: No such file")
    root = _package_root(path, len(package_of(path)))
    class_path = [place.label for place in [root, *sources] if not isinstance(place, UnreadableJar)]
    class_path += map(str, provided)
    classes, file_name = compile_source(path, class_path, jdk), f"{path.stem}.java"
    own = [
        name
        for name, data in classes.items()
        if any(method.source_file == file_name for method in read_class(data, name).methods)
    ]
    named = [name for name in own if name.rpartition("/")[2] == path.stem]
    outer = named or [name for name in own if "$" not in name]
    if len(outer) != 1:
        hint = f"compile it with javac, and name one of {', '.join(own)}" if own else None
        raise CompileError(f"{path} has no class named {path.stem}", hint=hint)
    return Target(outer[0], [InMemory(str(path), classes), root, *sources])


def _package_root(file: Path, package_depth: int) -> Folder:
    folders = file.resolve().parents
    return Folder(folders[min(package_depth, len(folders) - 1)])
