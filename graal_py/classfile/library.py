"""Builds the runtime routines, which are Java, from the sources in each package's `src` folder."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from graal_py.classfile.jdk import JDK, OLDEST_JDK


def build_library(home: Path, output: Path, jdk: JDK, needs: Sequence[Path]) -> None:
    """Compile the sources of `home`, which may use the sources of the libraries it needs."""
    source_path = os.pathsep.join(str(folder / "src") for folder in (home, *needs))
    own = home / "src" / "javac-options"  # For a library that uses the JDK's internals.
    release = own.read_text().split() if own.exists() else ["--release", str(OLDEST_JDK)]
    options = (*release, "-implicit:none", "-sourcepath", source_path)
    jdk.javac(_sources(home), output, *options, "-cp", str(output))


def library_classes(home: Path, jdk: JDK, needs: Sequence[Path] = ()) -> Path:
    """Return the folder of a library's classes.

    A wheel has the classes and no sources. A checkout builds them when the sources change.
    """
    if not (home / "src").is_dir():
        return home / "classes"
    import hashlib  # It loads slowly, and compiling with a wheel may not need it.

    digest = hashlib.sha256()
    for folder in (home, *needs):
        for source in _sources(folder):
            digest.update(source.read_bytes())
    cache = home / "__pycache__"
    classes = cache / f"classes-{digest.hexdigest()[:16]}"
    if not classes.is_dir():
        import tempfile

        cache.mkdir(exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=cache))
        try:
            build_library(home, draft, jdk, needs)
            draft.chmod(0o755)
            draft.rename(classes)
        except OSError:
            if not classes.is_dir():  # Otherwise another process got there first.
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return classes


def _sources(home: Path) -> list[Path]:
    return sorted((home / "src").rglob("*.java"))
