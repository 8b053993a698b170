"""The places that hold class files: folders, jars, a JDK's image, and memory."""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from graal_py.classfile.jdk import JDK
from graal_py.classfile.jimage import JImage
from graal_py.errors import CompileError

MAX_CLASS_SIZE = 64 << 20


class ClassSource(ABC):
    label: str
    is_archive = False  # If so, its classes count as a library's.

    @abstractmethod
    def read(self, name: str) -> bytes | None:
        """The class file of an internal name, or None."""

    def all_names(self) -> Iterable[str]:
        """Its classes, where they can be listed."""
        return ()

    def names(self, package: str) -> Iterable[str]:
        """Those directly in a package."""
        return [name for name in self.all_names() if name.rpartition("/")[0] == package]


class Folder(ClassSource):
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.label = str(path)

    def read(self, name: str) -> bytes | None:
        path = self.path / f"{name}.class"
        # os.path.isfile, unlike Path.is_file, answers False for a name that no file could have.
        return read_class_file(path) if os.path.isfile(path) else None  # noqa: PTH113

    def all_names(self) -> Iterable[str]:
        return self._names(self.path.rglob("*.class"))

    def names(self, package: str) -> Iterable[str]:
        return self._names((self.path / package).glob("*.class"))

    def _names(self, files: Iterable[Path]) -> list[str]:
        return [file.relative_to(self.path).with_suffix("").as_posix() for file in sorted(files)]


class InMemory(ClassSource):
    def __init__(self, label: str, classes: dict[str, bytes], is_archive: bool = False) -> None:
        self.label = label
        self.is_archive = is_archive
        self._classes = classes

    def read(self, name: str) -> bytes | None:
        return self._classes.get(name)

    def all_names(self) -> Iterable[str]:
        return self._classes


class Jar(ClassSource):
    is_archive = True

    def __init__(self, path: Path, release: int) -> None:
        import zipfile  # Here and below, since it loads slowly and most compilations read no jar.

        self.path = path.absolute()
        self.label = str(path)
        with _reading_jar(f"the jar {path}"):
            self._zip = zipfile.ZipFile(path)
        manifest = re.sub(rb"\r?\n ", b"", self._entry("META-INF/MANIFEST.MF") or b"")  # Unwrap.
        urls = b" ".join(re.findall(rb"(?im)^Class-Path:(.*)", manifest)).split()
        self.class_path = [path.parent / unquote(url).removeprefix("file:") for url in urls]
        versioned = re.search(rb"(?im)^Multi-Release: *true", manifest)
        versions = range(release, 8, -1) if versioned else ()
        self._prefixes = [*(f"META-INF/versions/{version}/" for version in versions), ""]

    def read(self, name: str) -> bytes | None:
        entries = (self._entry(f"{prefix}{name}.class") for prefix in self._prefixes)
        return next((data for data in entries if data is not None), None)

    def all_names(self) -> Iterable[str]:
        names = [n.removesuffix(".class") for n in self._zip.namelist() if n.endswith(".class")]
        visible = [n.removeprefix(p) for p in self._prefixes for n in names if n.startswith(p)]
        return sorted({name for name in visible if not name.startswith("META-INF/")})

    def _entry(self, name: str) -> bytes | None:
        import zipfile

        if (entry := self._zip.NameToInfo.get(name)) is None:
            return None
        _check_size(f"{name} in {self.label}", entry.file_size)
        # Java knows no other methods, and zipfile would not bound what they expand to.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise CompileError(f"cannot read {name} in {self.label}: its compression is unknown")
        with _reading_jar(f"{name} in {self.label}"), self._zip.open(entry) as stream:
            return stream.read(entry.file_size + 1)  # The size in its header may be a lie.


@contextmanager
def _reading_jar(what: str) -> Iterator[None]:
    import zipfile
    import zlib

    try:
        yield
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise CompileError(f"cannot read {what}: {error}") from error


class JDKImage(ClassSource):
    def __init__(self, jdk: JDK) -> None:
        self.label = str(jdk.home)
        self._image = JImage(jdk.home / "lib" / "modules")

    def read(self, name: str) -> bytes | None:
        return self._image.read_class(name)


def read_class_file(path: Path) -> bytes:
    try:
        _check_size(str(path), path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise CompileError(f"cannot read {path}: {error.strerror}") from error


def _check_size(what: str, size: int) -> None:
    if size > MAX_CLASS_SIZE:
        raise CompileError(f"{what} is larger than the limit of {MAX_CLASS_SIZE >> 20} MiB")


def expand_wildcards(entries: Iterable[Path]) -> list[Path]:
    """As for `java`, `lib/*` stands for the jars in `lib`."""
    return [
        path
        for entry in entries
        for path in (sorted(entry.parent.glob("*.[jJ][aA][rR]")) if entry.name == "*" else [entry])
    ]


def open_class_path(entries: Iterable[Path], release: int) -> Iterator[ClassSource]:
    """As for `java`, a jar's manifest may name more entries, and a missing one is passed over."""
    pending, seen = expand_wildcards(entries)[::-1], set()
    while pending:
        entry = pending.pop()
        if os.path.exists(entry) and entry.resolve() not in seen:  # noqa: PTH110
            seen.add(entry.resolve())
            source = Folder(entry) if entry.is_dir() else Jar(entry, release)
            pending += expand_wildcards(source.class_path)[::-1] if isinstance(source, Jar) else ()
            yield source
