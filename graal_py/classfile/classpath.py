"""Class files are read from folders, jars, a JDK's image and memory."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from graal_py.classfile.jdk import JDK
from graal_py.classfile.jimage import JImage
from graal_py.classfile.manifest import Manifest, PathEntry
from graal_py.errors import CompileError

MAX_CLASS_SIZE = 64 << 20


class ClassSource(ABC):
    """A source is a place that holds class files. `label` names it in messages."""

    label: str
    is_archive = False  # If so, its classes count as a library's.

    @abstractmethod
    def read(self, name: str) -> bytes | None:
        """Return the class file of an internal name, or None if it is not here."""

    def all_names(self) -> Iterable[str]:
        """Return the internal names of the classes here, if this source can list them."""
        return ()

    def names(self, package: str) -> Iterable[str]:
        """Return the internal names of the classes that are directly in a package."""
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
    """Reads a zip file of classes, as the given release of Java sees it."""

    is_archive = True

    def __init__(self, path: Path, release: int) -> None:
        import zipfile  # Here and below, since it loads slowly and most compilations read no jar.

        self.path = path.absolute()
        self.label = str(path)
        with _reading_jar(f"the jar {path}"):
            self._zip = zipfile.ZipFile(path, metadata_encoding="utf-8")
            names = [n for n in self._zip.NameToInfo if n.upper() == "META-INF/MANIFEST.MF"]
            manifest = Manifest(b"".join(self._entry(name) or b"" for name in names[-1:]))
        self.class_path = manifest.class_path(self.path.parent)
        versions = range(release, 7, -1) if manifest.is_multi_release else ()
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


class UnreadableJar(ClassSource):
    """Stands for a file on the class path that is no jar.

    It holds no class, and may explain a missing one.
    """

    def __init__(self, path: Path, reason: str) -> None:
        self.label = str(path)
        self.reason = reason

    def read(self, name: str) -> None:
        return None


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
    """Replace each `lib/*` by the jars in `lib`, in the order of their names."""
    expanded = []
    for entry in entries:
        if entry.name == "*" and not os.path.exists(entry):  # noqa: PTH110
            with suppress(OSError):
                files = sorted(entry.parent.iterdir())
                expanded += [file for file in files if file.name.endswith((".jar", ".JAR"))]
        else:
            expanded.append(entry)
    return expanded


def open_class_path(entries: Iterable[Path], release: int) -> Iterator[ClassSource]:
    """Open the entries in the order in which `java` searches them.

    Java follows the links in an entry that it is given, but not in one that a manifest names. That
    decides where the jar's own manifest leads.
    """
    paths = [Path(os.path.realpath(entry)) for entry in expand_wildcards(entries)]
    pending = [PathEntry(path, os.path.isdir(path)) for path in reversed(paths)]  # noqa: PTH112
    seen = set()
    while pending:
        if (entry := pending.pop()) not in seen and (source := _open_entry(entry, release)):
            seen.add(entry)
            pending += reversed(source.class_path) if isinstance(source, Jar) else ()
            yield source


def _open_entry(entry: PathEntry, release: int) -> ClassSource | None:
    if entry.is_folder:
        return Folder(entry.path) if os.path.isdir(entry.path) else None  # noqa: PTH112
    try:
        return Jar(entry.path, release) if os.path.isfile(entry.path) else None  # noqa: PTH113
    except CompileError as error:
        return UnreadableJar(entry.path, error.reason)


def missing_class_hint(sources: Iterable[ClassSource]) -> str:
    """Say how to supply a class that none of the sources has."""
    reasons = [source.reason for source in sources if isinstance(source, UnreadableJar)]
    return "; ".join([*reasons, "put its folder or jar on the class path (-cp, or classpath=)"])
