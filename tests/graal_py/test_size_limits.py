"""Programs past the real limits are refused, by a process that may not use much memory."""

import resource
import subprocess

import pytest

from tests.support.command_line import COMMAND, environment
from tests.support.java import java_classes

MEMORY_CAP = 1 << 30


def refusal(source):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    command = [*COMMAND, "compile", java_classes(source) / "Vast.class"]
    done = subprocess.run(
        command, env=environment(), preexec_fn=cap, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


@pytest.mark.sweep
def test_too_many_nodes():
    body = "x = x * y ^ y - x;" * 1800
    methods = "".join(f"static int f{i}(int x, int y) {{ {body} return x; }}" for i in range(60))
    calls = "".join(f"a[0] = f{i}(a[0], gid);" for i in range(60))
    source = f"class Vast {{ {methods} static void run(int[] a, int gid) {{ {calls} }} }}"
    assert "more than 300000 nodes" in refusal(source)


@pytest.mark.parametrize(
    "forever",
    [
        "for (long i = 0; i >= 0; i++) {}",
        "byte[] b = new byte[1 << 24]; while (count == 0) System.arraycopy(b, 0, b, 8, 1 << 23);",
        "for (var n = java.math.BigInteger.TEN; count == 0; n = n.multiply(n)) {}",
        pytest.param("while (count >= 0) count = count + 1 & 255;", marks=pytest.mark.sweep),
        pytest.param("count = fibonacci(99);", marks=pytest.mark.sweep),
    ],
)
def test_an_initialiser_that_never_ends(forever):
    source = f"""class Vast {{
        static int count;
        static {{ {forever} }}
        static int fibonacci(int n) {{ return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }}
        static void run(int[] a, int gid) {{ a[gid] = count; }}
    }}"""
    assert "40,000,000" in refusal(source)
