"""Runs a Java program under `java` and under the agent."""

import os
import subprocess
from pathlib import Path

from graal_py.classfile.jdk import find_jdk
from tests.support.command_line import COMMAND, environment

SMALL_JVM = "-Xmx256m", "-XX:+UseSerialGC"
VERIFYING = "-XX:+UnlockDiagnosticVMOptions", "-XX:+VerifyBeforeGC", "-XX:+VerifyAfterGC"
HEAPS = {
    "compressed": "-XX:+UseCompressedOops",
    "based": "-XX:HeapBaseMinAddress=64g",
    "wide": "-XX:-UseCompressedOops",
    "compact": "-XX:+UseCompactObjectHeaders",
}


def run(*command, env=None, **keywords):
    return subprocess.run(
        [word if isinstance(word, bytes) else str(word) for word in command],
        input="typed",
        capture_output=True,
        text=True,
        errors="replace",
        timeout=900,
        env=env or environment(),
        **keywords,
    )


def checking(folder):
    """An environment in which the compiler verifies its graphs, and writes HSAIL to a folder."""
    env = environment()
    env["PYTHONPATH"] += os.pathsep + str(Path(__file__).with_name("checking"))
    return env | {"HSAIL_FOLDER": str(folder), "GRAAL_PY_NO_CACHE": "1", "GRAAL_PY_TRACEBACK": "1"}


def offload(flags, *words, jdk=None, jvm=SMALL_JVM, **keywords):
    """Asserts that the output and the status are those of `java`. Returns both results."""
    expected = run(find_jdk(jdk).tool("java"), *jvm, *words, **keywords)
    ours = *COMMAND, "java", "--jdk", find_jdk(jdk).home, *flags.split()
    done = run(*ours, *jvm, *words, **keywords)
    assert (done.returncode, done.stdout) == (expected.returncode, expected.stdout), done.stderr
    return done, expected


def report(stderr):
    """The launches, the device and the rest of each row, by call site."""
    rows = stderr[stderr.index("call site") :].splitlines()[1:]
    rows = [row for row in rows if not row.startswith("graal-py:")]
    return {
        site: (int(n), device, rest) for site, n, device, rest in (r.split(None, 3) for r in rows)
    }
