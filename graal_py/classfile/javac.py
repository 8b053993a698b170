"""Compiles a `.java` target, and keeps its classes in the disk cache for the next process.

javac can come to a file only by a name that it has read, in a source or in a class that it loaded.
So an entry stands while all files and folders of such names are as they were. That covers the files
which javac read, and those which would now hide them or make a name ambiguous.
"""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graal_py.cache import CacheEntry
from graal_py.classfile.jdk import JDK

_JVM_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
_MAX_FOLDERS = 1000  # Links may make a tree endless.
_SECOND = 10**9


class _Stamp(NamedTuple):
    """A stamp changes whenever its file does.

    Its time matters too: javac prefers the newer of two files.
    """

    inode: int
    size: int
    modified: int
    changed: int
    digest: bytes = b""


class _Survey(NamedTuple):
    """Describes all that javac could find on a class path under some names."""

    files: dict[str, _Stamp]
    packages: set[str]  # The folders that have any source or class, which an import may ask.


class _Build(NamedTuple):
    classes: dict[str, bytes]
    names: set[str]
    survey: _Survey


def compile_source(source: Path, class_path: Sequence[str], jdk: JDK) -> dict[str, bytes]:
    """Return the classes that javac makes of a file, by their internal names.

    The class path has absolute paths. The first is a folder, which is searched for sources too.
    """
    settings = [os.environ.get(name) for name in _JVM_VARIABLES]
    source, image = source.absolute(), jdk.home / "lib" / "modules"
    entry = CacheEntry("javac", jdk, settings, source, class_path)
    places = [str(source), str(image), *class_path]
    may_cache = not os.environ.get("JDK_JAVAC_OPTIONS")  # Those could name any other input.
    with suppress(OSError):
        build = entry.load() if may_cache else None
        if isinstance(build, _Build) and _survey(places, build.names)[0] == build.survey:
            return build.classes
    started = time.time_ns()
    classes, log = _run_javac(source, class_path, jdk)
    with suppress(OSError):
        loaded = re.findall(r"(?m)^\[loading (?!/modules/)(.*)\]$", log)
        sources = [source, *(Path(file) for file in loaded if file.endswith(".java"))]
        names = _names_in([*loaded, *(file.read_text("utf-8", "replace") for file in sources)])
        survey, last_change = _survey(places, names)
        is_understood = "[wrote " in log and all(_is_covered(file, survey) for file in loaded)
        if may_cache and is_understood and last_change < started:
            entry.store(_Build(classes, names, survey))
    return classes


def _run_javac(source: Path, class_path: Sequence[str], jdk: JDK) -> tuple[dict[str, bytes], str]:
    """Return the classes, and the log of what javac read."""
    import tempfile  # Here, since it loads slowly.

    with tempfile.TemporaryDirectory() as output:
        if source.suffix != ".java":  # javac knows the extension in lower case only.
            (link := Path(output, f"{source.stem}.java")).symlink_to(source)
            source = link
        paths = "-sourcepath", class_path[0], "-cp", os.pathsep.join(class_path)
        log = jdk.javac([source], Path(output), "-verbose", "-J-Duser.language=en", *paths)
        files = sorted(Path(output).rglob("*.class"))
        names = [file.relative_to(output).with_suffix("").as_posix() for file in files]
        return {name: file.read_bytes() for name, file in zip(names, files, strict=True)}, log


def _names_in(texts: Iterable[str]) -> set[str]:
    """Return at least all the ASCII identifiers in some Java texts, however they are spelled."""
    text = re.sub(r"\\u+([0-9A-Fa-f]{4})", lambda code: chr(int(code[1], 16)), "\n".join(texts))
    visible = re.sub(
        r"[^\t-\r\x1c-~]", "", text
    )  # Identifiers may hold characters that Java skips.
    return {"module-info", "package-info", *re.findall(r"[\w$]+", visible)}


def _survey(places: Sequence[str], names: set[str]) -> tuple[_Survey, int]:
    """Stamp files, and what has one of the names in folders. Also say when any last changed."""
    survey, times = _Survey({}, set()), [0]

    def note(path: Path) -> os.stat_result:
        status = path.stat()
        for changed in status.st_ctime_ns, path.lstat().st_ctime_ns:
            times.append(changed if changed % _SECOND else changed + 2 * _SECOND)  # A coarse clock.
        return status

    def stamp(file: Path) -> None:
        status, is_small = note(file), file.suffix.lower() in (".java", ".class")
        digest = hashlib.sha256(file.read_bytes()).digest() if is_small else b""
        survey.files[str(file)] = _Stamp(
            status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, digest
        )

    folders: list[Path] = []
    for place in map(Path, places):
        folders.append(place) if place.is_dir() else stamp(place)
    for folder in folders:  # It grows meanwhile.
        if len(folders) > _MAX_FOLDERS:
            raise OSError("the class path has too many folders to watch")
        for name in os.listdir(folder):  # noqa: PTH208
            stem, extension = os.path.splitext(name)  # noqa: PTH122
            is_named = stem in names or not stem.isascii()
            if extension in (".java", ".class"):
                survey.packages.add(str(folder))
                if is_named:
                    stamp(folder / name)
            elif is_named and not extension and (inner := folder / name).is_dir():
                note(inner)
                folders.append(inner)
    return survey, max(times)


def _is_covered(loaded: str, survey: _Survey) -> bool:
    """Tell whether a file that javac has loaded is stamped. `a.jar(/B.class)` is in a jar."""
    return loaded in survey.files or loaded.rpartition("(/")[0] in survey.files
