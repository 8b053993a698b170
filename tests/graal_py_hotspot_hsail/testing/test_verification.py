"""The `graal_verify` fixture, and `graal-py run --verify`."""

import subprocess

import numpy as np
import pytest

from graal_py import JavaException
from graal_py.classfile.jdk import find_jdk
from tests.support.command_line import COMMAND, environment
from tests.support.java import JDKS, java_classes

SOURCE = """class Checked {
    static void run(float[][] rows, char c, String text, int[] out, int gid) {
        rows[gid][0] += c;
        out[gid] = text.length() / (gid - 3);
    }

    static void sine(float[] x, int gid) {
        x[gid] = (float) Math.sin(x[gid]);
    }

    static void move(double step, Point point) {
        point.x += step + Point.noise();
    }
}

class Point {
    double x;

    Point(double x) { this.x = x; }

    static double noise() { return 0; }

    static double louder() { return 1; }
}
"""


@pytest.fixture
def target():
    return java_classes(SOURCE) / "Checked.class"


def test_arrays_get_the_results_and_a_shared_exception_is_raised(graal_verify, target):
    rows, out = np.zeros((4, 2), np.float32), np.zeros(4, np.int32)
    graal_verify(target, 3, rows, "A", "twelve chars", out)
    assert rows[:, 0].tolist() == [65, 65, 65, 0] and out.tolist() == [-4, -6, -12, 0]
    with pytest.raises(JavaException, match="/ by zero"):
        graal_verify(target, 4, rows, "A", "", out)
    with pytest.raises(TypeError, match="needs a 1-D array of int32"):
        graal_verify(target, 4, rows, "A", "", rows[0])


def test_ulps_bound_the_error(graal_verify, target):
    x = np.linspace(0.5, 1.5, 64, dtype=np.float32)
    with pytest.raises(AssertionError, match=r"x\[\d+\] is .* on sim, and .* on the JVM \(\d+ ulp"):
        graal_verify(target, 64, x.copy(), method="sine", math="fast")
    graal_verify(target, 64, x, method="sine", math="fast", ulps=500)


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ([], 0, "verified: sim and the JVM agree\n"),
        (
            ["--substitute=Point.noise=Point.louder"],
            1,
            f"point[0].x is 4.0 on sim, and 3.0 on the JVM ({2**51} ulps apart)\n",
        ),
    ],
)
def test_run_verify(target, flags, status, message):
    command = [
        *COMMAND,
        "run",
        target,
        "-m",
        "move",
        "--range",
        "[Point(1)]",
        "2",
        "--verify",
        *flags,
    ]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stderr) == (status, message)


@pytest.mark.skipif(len(JDKS) < 2, reason="needs a newer JDK")
def test_a_class_that_is_too_new_for_the_jvm_asks_for_its_jdk():
    older, *_, newer = sorted(JDKS, key=lambda home: find_jdk(home).version)
    target = java_classes(SOURCE, newer) / "Checked.class"
    words = "run", target, "-m", "sine", "--range", "1", "[1]", "--verify", "--jdk", older
    done = subprocess.run([*COMMAND, *words], env=environment(), capture_output=True, text=True)
    assert done.stderr.startswith("the JVM cannot load a class") and "--jdk" in done.stderr
