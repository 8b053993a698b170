"""The driver runs this with two paths, to compile a file of PTX into a shared library."""

import subprocess
import sys
from pathlib import Path

from tests.support.stand_in_driver import SOURCES
from tests.support.stand_in_driver.translator import UnknownPtx, translate

_GCC = ["gcc", "-O1", "-ffp-contract=off", "-fwrapv", "-fno-strict-aliasing", "-shared", "-fPIC"]


def compile_ptx(source: Path, library: Path) -> None:
    """Make the library appear all at once, since other processes may share the cache."""
    code, unfinished = translate(source.read_text()), source.with_suffix(".so")
    command = [*_GCC, "-w", "-I", SOURCES, "-o", unfinished, "-xc", "-", "-lm", "-Wl,-z,defs"]
    subprocess.run(command, input=code, text=True, check=True)
    unfinished.replace(library)


try:
    compile_ptx(*map(Path, sys.argv[1:]))
except (UnknownPtx, subprocess.CalledProcessError) as error:
    sys.exit(f"stand-in card: {error}")
