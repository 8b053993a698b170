"""Finds a JDK, and runs its javac."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from graal_py.errors import CompileError

OLDEST_JDK = 17
JAVAC_OPTIONS = "-g", "-encoding", "UTF-8", "-proc:none"
_HINT = f"install a JDK {OLDEST_JDK} or later, and set JAVA_HOME or pass jdk= (--jdk)"
_BRIEF = "-J-XX:TieredStopAtLevel=1"  # javac ends too soon to repay the optimising compiler.
_VERBOSE_LINE = re.compile(r"(?m)^\[(parsing|search path|loading|checking|wrote|total) .*\]\n")


@dataclass(frozen=True)
class JDK:
    home: Path
    version: int

    def tool(self, name: str) -> str:
        if path := shutil.which(name, path=self.home / "bin"):
            return path
        raise CompileError(f"{self.home} has no {name}", hint=_HINT)

    def javac(self, sources: Sequence[Path], output: Path, *options: str) -> str:
        """Compile sources into a folder, and return what javac printed."""
        import subprocess  # Here, since compiling a class file starts no process.

        # Absolute paths, so that no file's name is taken for an option or an @argfile.
        files = [source.absolute() for source in sources]
        command = [self.tool("javac"), _BRIEF, *JAVAC_OPTIONS, *options]
        done = subprocess.run(
            [*command, "-d", output, *files], capture_output=True, text=True, errors="replace"
        )
        printed = done.stdout + done.stderr
        if done.returncode:
            raise CompileError(f"javac failed:\n{_VERBOSE_LINE.sub('', printed).rstrip()}")
        return printed


def find_jdk(home: str | os.PathLike[str] | None = None) -> JDK:
    """Return the JDK at `home`, else at JAVA_HOME, else that of the `java` on PATH."""
    if home := home or os.environ.get("JAVA_HOME"):
        path = Path(home).absolute()
    elif java := shutil.which("java"):
        path = Path(java).resolve().parents[1]
    else:
        raise CompileError("cannot find a JDK", hint=_HINT)
    try:
        release = (path / "release").read_text(encoding="utf-8")
    except OSError:
        raise CompileError(f"{path} is not the home of a JDK", hint=_HINT) from None
    match = re.search(r'^JAVA_VERSION="(?:1\.)?(\d+)', release, re.MULTILINE)
    if not match or int(match[1]) < OLDEST_JDK:
        raise CompileError(f"the JDK at {path} is too old", hint=_HINT)
    return JDK(path, int(match[1]))
