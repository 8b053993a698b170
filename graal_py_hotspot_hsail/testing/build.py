"""Compiles kernel tests, and keeps the classes until a source changes."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from graal_py.classfile.jdk import JDK
from graal_py.classfile.sources import source_root
from graal_py.errors import CompileError
from graal_py_hotspot_hsail.jvm.libraries import tester_classes


class SuiteBuilder:
    """Compiles the tests of one run of pytest with one JDK."""

    def __init__(self, jdk: JDK, classpath: Sequence[Path], cache: Path) -> None:
        self._jdk, self._cache = jdk, cache
        self._classpath = [*tester_classes(jdk)[:3], *classpath]
        self._built: dict[tuple[Path, ...], Path | CompileError] = {}

    def classes_of(self, test: Path) -> Path:
        """Compile a test with the sources beside it, or else alone, and return the folder."""
        for sources in (tuple(sorted(test.parent.glob("*.java"))), (test,)):
            if sources not in self._built:
                try:
                    self._built[sources] = self._build(sources, source_root(test))
                except CompileError as error:
                    self._built[sources] = error
            if isinstance(result := self._built[sources], Path):
                return result
            failure = result
        raise failure

    def _build(self, sources: tuple[Path, ...], root: Path) -> Path:
        name = hashlib.sha256(repr((self._jdk, sources[0], len(sources))).encode()).hexdigest()[:20]
        classes = self._cache / name
        with (self._cache / f"{name}.lock").open("a+") as stamp:
            fcntl.flock(stamp, fcntl.LOCK_EX)  # Under xdist, one worker builds and the others wait.
            stamp.seek(0)
            if stamp.read() != self._digest(sources, root, classes):
                stamp.truncate(0)
                shutil.rmtree(classes, ignore_errors=True)
                path = os.pathsep.join(map(str, self._classpath))
                options = ("-cp", path, "-sourcepath", str(root), "-Xprefer:source")
                self._jdk.javac(sources, classes, *options)
                stamp.write(self._digest(sources, root, classes))
        return classes

    def _digest(self, sources: tuple[Path, ...], root: Path, classes: Path) -> str:
        """Hash the class path, and the sources of every package that went into the classes."""
        packages = {file.parent.relative_to(classes) for file in classes.rglob("*.class")}
        digest = hashlib.sha256(repr(sorted(packages)).encode())
        for source in sorted({*sources, *(s for p in packages for s in (root / p).glob("*.java"))}):
            digest.update(source.read_bytes())
        for entry in self._classpath:
            files = sorted(entry.rglob("*.class")) if entry.is_dir() else [entry]
            digest.update(repr([(f, f.stat().st_mtime_ns) for f in files if f.exists()]).encode())
        return digest.hexdigest()
