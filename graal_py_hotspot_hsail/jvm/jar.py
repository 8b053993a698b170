"""Makes the jar that holds the agent, `graal_py.api` and KernelTester, and keeps it in the cache.

Every `graal-py java` passes through here, so finding a jar that is current imports next to nothing.
"""

# ruff: noqa: PTH100, PTH101, PTH103, PTH105, PTH111, PTH116, PTH118, PTH120, PTH123
from __future__ import annotations

import os
import sys
from _blake2 import blake2s  # The same as hashlib's, without the time that OpenSSL takes to load.
from importlib.machinery import PathFinder

_NAME = "graal-py.jar"
_MANIFEST = f"""Manifest-Version: 1.0
Premain-Class: graal_py.agent.Agent
Boot-Class-Path: {_NAME}
Can-Retransform-Classes: true
"""
_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_PACKAGES = ("graal_py", "graal_py_hsail", "graal_py_hotspot_hsail")


def toolchain_digest() -> str:
    """Return a text that changes when any of our files does, or the LLVM that we use."""
    stamps: list[object] = [sys.version]
    folders = [os.path.join(_ROOT, package) for package in _PACKAGES]
    for folder in folders:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name.endswith((".py", ".java", ".class")) and entry.is_file():
                stamps.append((entry.name, entry.stat().st_size, entry.stat().st_mtime_ns))
            elif entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)
    if (llvm := PathFinder.find_spec("llvmlite")) and llvm.origin:
        stamps.append(os.stat(llvm.origin).st_mtime_ns)
    return _hash(stamps)


def agent_jar(jdk: str | None = None) -> str:
    """Return the jar's path, which stays the same for one installation. A checkout needs `jdk`."""
    digest, failure = toolchain_digest(), None
    for parent in _parents():
        folder = os.path.join(parent, f"agent-{os.geteuid()}-{_hash([sys.prefix, _ROOT])}")
        jar = os.path.abspath(os.path.join(folder, _NAME))
        try:
            if not _is_current(jar, digest):
                _write(jar, digest, jdk)
        except OSError as error:
            failure = error
        else:
            return jar
    assert failure is not None
    raise failure


def _parents() -> list[str]:
    """Return the cache's folder as `graal_py.cache` finds it, if any, and then one for scratch."""
    variables, scratch = os.environ, os.environ.get("TMPDIR") or "/tmp"
    if variables.get("GRAAL_PY_NO_CACHE"):
        return [scratch]
    if chosen := variables.get("GRAAL_PY_CACHE_DIR"):
        return [chosen, scratch]
    caches = variables.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return [scratch] if caches.startswith("~") else [os.path.join(caches, "graal-py"), scratch]


def _hash(parts: list[object]) -> str:
    return blake2s(ascii(parts).encode(), digest_size=8).hexdigest()


def _is_private(status: os.stat_result) -> bool:
    return status.st_uid == os.geteuid() and not status.st_mode & 0o022


def _is_current(jar: str, digest: str) -> bool:
    """Tell whether the jar ends with the digest, and nobody else can have written it."""
    try:
        with open(jar, "rb") as file:
            file.seek(-len(digest), os.SEEK_END)
            statuses = os.fstat(file.fileno()), os.lstat(os.path.dirname(jar))
            return file.read() == digest.encode() and all(map(_is_private, statuses))
    except OSError:
        return False


def _write(jar: str, digest: str, jdk: str | None) -> None:
    import tempfile
    import zipfile

    from graal_py.classfile.jdk import find_jdk
    from graal_py_hotspot_hsail.jvm.libraries import tester_classes

    folder = os.path.dirname(jar)
    os.makedirs(os.path.dirname(folder), 0o700, exist_ok=True)
    os.makedirs(folder, 0o700, exist_ok=True)
    if not _is_private(os.lstat(folder)):
        raise PermissionError(0, "others can write to it", folder)
    libraries = tester_classes(find_jdk(jdk))
    with tempfile.TemporaryDirectory(dir=folder) as drafts:
        with zipfile.ZipFile(draft := os.path.join(drafts, _NAME), "w") as archive:
            archive.comment = digest.encode()
            archive.writestr("META-INF/MANIFEST.MF", _MANIFEST)
            facts = map(os.fsencode, (digest, sys.executable, _ROOT))
            archive.writestr("graal_py/toolchain", b"\0".join(facts))
            for library in libraries:
                for file in sorted(library.glob("graal_py/**/*.class")):
                    archive.writestr(file.relative_to(library).as_posix(), file.read_bytes())
        os.chmod(draft, 0o644)
        os.replace(draft, jar)
