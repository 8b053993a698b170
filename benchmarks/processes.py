"""Runs a Java program as a whole process, under `java` or under this checkout's `graal-py java`."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from graal_py.classfile.jdk import find_jdk  # noqa: E402

JDK = find_jdk()
JAVA = (JDK.tool("java"),)
OURS = sys.executable, "-m", "graal_py_hotspot_hsail.cli", "java"


class Run(NamedTuple):
    output: str
    seconds: float
    megabytes: float  # The peak of resident memory, in the largest single process.


def run(*command: object, cache: Path) -> Run:
    """Time a command, which must succeed. Its standard error is ours."""
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path, "GRAAL_PY_CACHE_DIR": str(cache)}
    start = time.perf_counter()
    words = list(map(str, command))
    with subprocess.Popen(words, env=environment, text=True, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(words)} has failed")
    return Run(output, time.perf_counter() - start, usage.ru_maxrss / 1000)
