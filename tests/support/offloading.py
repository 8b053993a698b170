"""Runs a Java program under `java` and under the agent."""

import subprocess

from graal_py.classfile.jdk import find_jdk
from tests.support.command_line import COMMAND, environment

SMALL_JVM = "-Xmx256m", "-XX:+UseSerialGC"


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
    return {
        site: (int(n), device, rest) for site, n, device, rest in (r.split(None, 3) for r in rows)
    }
