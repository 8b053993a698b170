"""The cases, and what a real JVM makes of them.

A case is a file `FOLDER/Name.java` in the default package, with these public static members:

- `void run(..., int gid)` and `final int RANGE`. The result must not depend on the order of the
  work-items, and no row of an argument may be replaced.
- `Object[] args()`: boxed primitives, primitive arrays of one or two dimensions, strings or null.
  The same array twice is one array.
- Optionally `final int ULPS`, the tolerance for floats unless math is strict, and
  `final int MIN_JDK`.
"""

import base64
import fcntl
import hashlib
import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

import graal_py
from graal_py.classfile.jdk import find_jdk

_HERE = Path(__file__).parent
_CACHE = _HERE.parent / ".pytest_cache" / "jtests"
_DTYPES = {
    "boolean": "?",
    "byte": "i1",
    "char": "<u2",
    "short": "<i2",
    "int": "<i4",
    "long": "<i8",
    "float": "<f4",
    "double": "<f8",
}
_JVM_FLAGS = (
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-UseLibmIntrinsic",  # Math then gives StrictMath's bits.
)


@dataclass(frozen=True)
class Case:
    source: Path

    def __str__(self):
        return f"{self.folder}/{self.name}"

    @property
    def name(self):
        return self.source.stem

    @property
    def folder(self):
        return self.source.parent.name

    @property
    def min_jdk(self):
        match = re.search(rb"\bint\s+MIN_JDK\s*=\s*(\d+)", self.source.read_bytes())
        return int(match[1]) if match else 0

    def compile(self, jdk=None, **options):
        return graal_py.compile(_build(find_jdk(jdk)) / f"{self.name}.class", jdk=jdk, **options)

    def recording(self, jdk=None):
        return Recording(json.loads((_build(find_jdk(jdk)) / f"{self.name}.json").read_text()))


CASES = {source.stem: Case(source) for source in sorted(_HERE.glob("*/*.java"))}


class Recording:
    """What Oracle.java wrote for a case."""

    def __init__(self, data):
        self._data = data
        self.range = data["range"]
        self.ulps = data["ulps"]
        self.repeatable = data["repeatable"]
        self.exception = None
        if thrown := data["exception"]:
            frames = [graal_py.StackFrame(*frame) for frame in thrown["stack_trace"]]
            self.exception = graal_py.JavaException(**thrown | {"stack_trace": frames})

    def arguments(self, when):
        """A fresh copy of them, as they were "before" or "after" the run."""
        arrays = [
            np.frombuffer(base64.b64decode(array[when]), _DTYPES[array["type"]]).copy()
            for array in self._data["arrays"]
        ]

        def bind(value):
            if isinstance(value, list):
                return [bind(item) for item in value]
            return arrays[value["array"]] if isinstance(value, dict) else value

        return bind(self._data["args"])


def record(jdk, sources, folder, *javac_options):
    """Put each case's classes and its Name.json into a folder, with one javac and one JVM."""
    quick = "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"
    options = (*(f"-J{flag}" for flag in quick), *javac_options)
    jdk.javac([_HERE / "Oracle.java", *sources], folder, *options)
    oracle = [jdk.tool("java"), *quick, *_JVM_FLAGS, "-cp", folder, "Oracle", folder, folder]
    subprocess.run([*oracle, *(source.stem for source in sources)], check=True)


@cache
def _build(jdk):
    """The folder of all the cases' classes and recordings, which is cached."""
    cases = [Case(source) for source in sorted(_HERE.glob("*/*.java"))]
    cases = [case for case in cases if case.min_jdk <= jdk.version]
    sources = [_HERE / "Oracle.java", *(case.source for case in cases)]
    inputs = [jdk.home / "release", Path(__file__), *sources]
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in inputs))
    folder = _CACHE / digest.hexdigest()[:20]
    _CACHE.mkdir(parents=True, exist_ok=True)
    with (_CACHE / f"jdk{jdk.version}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Under xdist, one worker builds and the others wait.
        if not folder.exists():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            record(jdk, [case.source for case in cases], draft)
            draft.rename(folder)
    return folder
