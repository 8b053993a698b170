"""Records what a real JVM makes of generated cases, many in one run.

A case is a file `Name.java` in the default package, with these public static members:

- `void run(..., int gid)` and `final int RANGE`. The result must not depend on the order of the
  work-items, and no row of an argument may be replaced.
- `Object[] args()`: boxed primitives, primitive arrays of one or two dimensions, strings or null.
  The same array twice is one array.
- Optionally `final int ULPS`, the tolerance for floats.
"""

import base64
import subprocess
from pathlib import Path

import numpy as np

import graal_py

_HERE = Path(__file__).parent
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


class Recording:
    """What Oracle.java wrote for a case."""

    def __init__(self, data):
        self._data = data
        self.range = data["range"]
        self.ulps = data["ulps"]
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
    jdk.javac([_HERE / "Oracle.java", *sources], folder, "-J-Xmx1g", *javac_options)
    oracle = [jdk.tool("java"), *quick, *_JVM_FLAGS, "-cp", folder, "Oracle", folder, folder]
    subprocess.run([*oracle, *(source.stem for source in sources)], check=True)
