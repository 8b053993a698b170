"""Keeps finalized code on disk, so that the next process need not run LLVM again.

An entry is one file, named by the hash of all that went into it. It appears by a rename and
carries a checksum, so processes need no lock, and one that dies harms nobody. Whatever goes wrong
with the disk is a miss.
"""

from __future__ import annotations

import hashlib
import os
import pickle
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar, cast

import llvmlite
from llvmlite import binding

from graal_py import version
from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.devices.llvm.layout import ModuleLayout

P = ParamSpec("P")
T = TypeVar("T")

_MAX_SIZE = 256 << 20
_MAX_ENTRIES = 2000  # Each store looks at them all.
_SUFFIX = ".finalized"  # Drafts have it too, so those of a killed process are evicted in time.
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def _identify_toolchain() -> tuple[object, ...]:
    """A checkout changes while its version stays, so the sources count too."""
    sources = hashlib.sha256()
    for package in Path(version.__file__).parent, Path(__file__).parents[2]:
        for source in sorted(package.rglob("*.py")):
            with suppress(OSError):  # An editor's lock file, for example.
                sources.update(source.read_bytes())
    llvm = llvmlite.__version__, binding.llvm_version_info
    return version.__version__, sources.hexdigest(), llvm


_TOOLCHAIN = _identify_toolchain()  # Now, while the files are still what was imported.


def cached_on_disk(
    finalize: Callable[Concatenate[ModuleLayout, P], T],
) -> Callable[Concatenate[ModuleLayout, P], T]:
    """The result must pickle, and depend only on the module and the other arguments' `repr`."""

    @wraps(finalize)
    def lookup(layout: ModuleLayout, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        folder = _folder()
        if folder is None:
            return finalize(layout, *arguments, **keywords)
        call = (_TOOLCHAIN, finalize.__module__, finalize.__name__, arguments, keywords)
        key = hashlib.sha256(f"{call}\n{HSAILAssembler(layout.module).text()}".encode())
        entry = folder / (key.hexdigest() + _SUFFIX)
        with suppress(OSError):
            if payload := _read(entry):
                return cast("T", pickle.loads(payload))
        result = finalize(layout, *arguments, **keywords)
        with suppress(OSError):
            _write(entry, pickle.dumps(result))
        with suppress(OSError):
            _evict(folder)
        return result

    return lookup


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
    """An entry is code that we will run, so nobody else may have been able to write it."""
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
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(_SUFFIX, "draft-", entry.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(_checksum(entry, payload) + payload)
        draft.replace(entry)
    finally:
        draft.unlink(missing_ok=True)


def _evict(folder: Path) -> None:
    """Keep the most recently used. Other processes may be evicting too."""
    entries = []
    for entry in folder.glob(f"*{_SUFFIX}"):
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
