"""The disk cache spares the next process from compiling and finalizing again.

An entry is one file, named by the hash of all that went into it. It appears by a rename and
carries a checksum, so processes need no lock, and one that dies harms nobody. Whatever goes wrong
with the disk is a miss.
"""

from __future__ import annotations

import hashlib
import os
import pickle
import re
import stat
import sys
from contextlib import suppress
from pathlib import Path

from graal_py import version

_MAX_SIZE = 256 << 20
_MAX_ENTRIES = 2000  # Each store looks at them all.
# Drafts count as entries, so that those of a killed process are evicted in time.
_ENTRY_NAME = re.compile(r"([0-9a-f]{64}|draft-\w+)\.[a-z]+")
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def _source_files() -> dict[str, int]:
    """Return our own Python files, each with the time of its last change."""
    files = {}
    for package in sorted(Path(version.__file__).parents[1].glob("graal_py*")):
        for folder, inner, names in os.walk(package):
            inner[:] = sorted(name for name in inner if name not in ("__pycache__", "src"))
            for path in sorted(f"{folder}/{name}" for name in names if name.endswith(".py")):
                with suppress(OSError):  # An editor's lock file, for example.
                    files[path] = os.stat(path).st_mtime_ns  # noqa: PTH116
    return files


def _identify_toolchain() -> str:
    """Hash this release with its sources, since a checkout changes while its version stays."""
    digest = hashlib.sha256(f"{version.__version__} {sys.version_info[:2]}".encode())
    for path in _SOURCES:
        with suppress(OSError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
            digest.update(file.read())
    return digest.hexdigest()


_SOURCES = _source_files()
TOOLCHAIN = _identify_toolchain()


class CacheEntry:
    """An entry is the place of one value, which must depend only on the `repr` of its key.

    `kind` is a word that ends the file's name.
    """

    def __init__(self, kind: str, *key: object) -> None:
        self.digest = hashlib.sha256(ascii((TOOLCHAIN, kind, key)).encode()).hexdigest()
        self._path = folder / f"{self.digest}.{kind}" if (folder := _folder()) else None

    def load(self) -> object:
        """Return the value, or None if the cache lacks it."""
        with suppress(OSError):
            if self._path and (payload := _read(self._path)):
                return pickle.loads(payload)
        return None

    def store(self, value: object) -> None:
        """Keep a value that can be pickled, if the disk allows it.

        The compiler is imported late, so after an upgrade it may not be the one that was hashed.
        """
        if self._path and _source_files() == _SOURCES:
            with suppress(OSError):
                _write(self._path, pickle.dumps(value))
            with suppress(OSError):
                _evict(self._path.parent)


def _folder() -> Path | None:
    if os.environ.get("GRAAL_PY_NO_CACHE"):
        return None
    if chosen := os.environ.get("GRAAL_PY_CACHE_DIR"):
        return Path(chosen)
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "graal-py")
    except RuntimeError:  # A user without a home.
        return None


def _checksum(entry: Path, payload: bytes) -> bytes:
    return hashlib.sha256(entry.name.encode() + payload).digest()


def _read(entry: Path) -> bytes | None:
    """Return an entry's contents, unless they are damaged or someone else could write them."""
    with entry.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
            return None
        checksum, payload = file.read(_CHECKSUM_SIZE), file.read()
    if checksum != _checksum(entry, payload):
        return None
    with suppress(OSError):  # A read-only cache still serves.
        os.utime(entry)
    return payload


def _write(entry: Path, payload: bytes) -> None:
    import tempfile  # Here, since it loads slowly and a warm process stores nothing.

    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(entry.suffix, "draft-", entry.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(_checksum(entry, payload) + payload)
        draft.replace(entry)
    finally:
        draft.unlink(missing_ok=True)


def _evict(folder: Path) -> None:
    """Remove all but the most recently used entries. Other processes may be evicting too."""
    entries = []
    for entry in (entry for entry in folder.iterdir() if _ENTRY_NAME.fullmatch(entry.name)):
        with suppress(OSError):
            status = entry.stat()
            entries.append((status.st_mtime_ns, status.st_size, entry))
    total = 0
    for index, (_, size, entry) in enumerate(sorted(entries, reverse=True)):
        if index < _MAX_ENTRIES and total + size <= _MAX_SIZE:
            total += size
        else:
            with suppress(OSError):
                entry.unlink()
