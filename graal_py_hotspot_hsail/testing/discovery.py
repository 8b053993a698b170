"""Finds the Java files that declare a subclass of KernelTester, whatever their names."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from graal_py.classfile.sources import code_of, source_root
from graal_py.errors import Error

if TYPE_CHECKING:
    from graal_py.classfile.classpath import ClassSource

_TESTER = "graal_py/testing/KernelTester"
_EXTENDS = re.compile(r"extends(?:\s|//[^\n]*\n|/\*(?s:.*?)\*/)++([\w.$]+)")
_IMPORT = re.compile(r"import\s+(?:static\s+)?([\w.$]+)\.([\w$]+|\*)\s*;")
_PACKAGE = re.compile(r"package\s+([\w.$]+)\s*;")
_USES_TESTER = re.compile(r"\b(?:testGeneratedHsail\w*|dispatch(?:Method|Lambda)Kernel)\s*\(")


class Discovery:
    """Follows `extends` clauses through the sources and the class path, without starting a JDK.

    pytest shows it every Java file, so it first searches the raw text, which is quick. Only a file
    that passes is searched again without comments and strings. The JVM has the last word.
    """

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._roots: dict[tuple[Path, str], Path] = {}
        self._verdicts: dict[tuple[Path, Callable[[Path], str]], bool] = {}
        self._suspects: set[Path] = set()  # They seem to call KernelTester's methods.
        self._is_compiled_tester = cache(self._follow_class_files)

    def has_tester(self, path: Path) -> bool:
        """Tell whether to collect a file, and warn of one that only looks like a kernel test."""
        if self._leads_to_tester(path, _text_of) and self._leads_to_tester(path, code_of):
            return True
        if path in self._suspects:
            code = code_of(path)
            if _USES_TESTER.search(code) and (base := _EXTENDS.search(code)):
                message = (
                    f"{path.name} is not run: {base[1]} is not known to extend KernelTester. "
                    "A base class must be under the same source root, or on --graal-classpath."
                )
                warnings.warn_explicit(message, pytest.PytestCollectionWarning, str(path), 1)
        return False

    def _leads_to_tester(self, path: Path, read: Callable[[Path], str]) -> bool:
        if (key := (path, read)) not in self._verdicts:
            self._verdicts[key] = False  # This ends a cycle.
            text = read(path) if path.is_file() else ""
            if "testGeneratedHsail" in text or "Kernel(" in text:
                self._suspects.add(path)
            self._verdicts[key] = any(
                self._is_compiled_tester(name) or self._leads_to_tester(source, read)
                for name, source in self._bases(path, text)
            )
        return self._verdicts[key]

    def _bases(self, path: Path, text: str) -> Iterator[tuple[str, Path]]:
        """Yield the internal name and the source file of each class that a clause may mean."""
        if not (bases := dict.fromkeys(_EXTENDS.findall(text))):
            return
        package = found[1] if (found := _PACKAGE.search(text)) else ""
        if (root := self._roots.get(key := (path.parent, package))) is None:
            root = self._roots[key] = source_root(path)
        imports = [each for each in _IMPORT.findall(text) if not each[0].startswith("java.")]
        for base in bases:
            outer = base.partition(".")[0]
            yield _internal_name(package, base), path.parent / f"{outer}.java"
            scopes = [scope for scope, member in imports if member in (outer, "*")]
            for scope in [*scopes, ""] if "." in base else scopes:
                name = _internal_name(scope, base)
                yield name, root / f"{name.partition('$')[0]}.java"

    def _follow_class_files(self, name: str) -> bool:
        """Tell whether a class is KernelTester, or a subclass of it on the class path."""
        seen = set()
        while name != _TESTER and name not in seen:
            seen.add(name)
            with suppress(Error):  # If a test needs a damaged class, javac will say so.
                name = self._superclass(name) or name
        return name == _TESTER

    def _superclass(self, name: str) -> str | None:
        for source in self._sources:
            if data := source.read(name):
                from graal_py.classfile.reader import read_class

                return read_class(data, name).superclass
        return None

    @cached_property
    def _sources(self) -> list[ClassSource]:
        from graal_py.classfile.classpath import open_class_path

        sources: list[ClassSource] = []
        with suppress(Error):
            sources.extend(open_class_path(given_classpath(self._config), release=0))
        return sources


def given_classpath(config: pytest.Config) -> list[Path]:
    """Return the entries that the command line, CLASSPATH and the ini file name, in that order."""
    paths = [*(config.getoption("graal_classpath") or ()), os.environ.get("CLASSPATH", "")]
    given = [config.invocation_params.dir / e for p in paths for e in p.split(os.pathsep) if e]
    return [*given, *config.getini("graal_classpath")]


def _text_of(path: Path) -> str:
    return path.read_bytes().decode(errors="replace")


def _internal_name(scope: str, name: str) -> str:
    """Turn `a.b.Outer.Inner` into `a/b/Outer$Inner`, taking a capitalised name for a class's."""
    dotted = f"{scope}.{name}".strip(".")
    return re.sub(r"(\b[A-Z][\w$]*)\.", r"\1$", dotted).replace(".", "/")
