"""Runs a Java program on a card's mirror of the heap, and under `java`.

Without a GPU, a stand-in for the driver has the card's memory. Python's own driver cannot use that,
so a launch that is undone runs on the JVM and not on a copy.
"""

import re

from graal_py.classfile.jdk import find_jdk
from tests.support import stand_in_driver
from tests.support.command_line import COMMAND, environment
from tests.support.offloading import report, run


def stand_in(library, **settings):
    """The variables for a stand-in card. Its tests share a cache, for the mirror's runtime."""
    ours = {
        "GRAAL_PY_CUDA_DRIVER": str(library),
        "GRAAL_PY_CACHE_DIR": str(library.parent / "cache"),
    }
    return ours | stand_in_driver.environment(library, **settings)


def on_card(env, *words, jdk=None, jvm=("-Xmx256m",), options="device=cuda,report"):
    found = find_jdk(jdk)
    jar = run(*COMMAND, "jar").stdout.strip()
    agent = f"-javaagent:{jar}={options}"
    return run(found.tool("java"), agent, *jvm, *words, env=environment() | env)


def compare(env, *words, jdk=None, jvm=("-Xmx256m",), **keywords):
    """Asserts that the output is that of `java`. Returns the standard error."""
    expected = run(find_jdk(jdk).tool("java"), *jvm, *words)
    done = on_card(env, *words, jdk=jdk, jvm=jvm, **keywords)
    assert (done.returncode, done.stdout) == (0, expected.stdout), done.stderr
    return done.stderr


def assert_all_on_mirror(stderr, launches):
    rows = report(stderr).values()
    assert [row[:2] for row in rows] == [(count, "cuda") for count in launches], stderr
    assert all(re.fullmatch(r"([\d.]+ ms *){3}", rest) for _, _, rest in rows), stderr
