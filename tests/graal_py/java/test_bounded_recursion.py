"""A recursion whose depth follows from constants is inlined whole, and so needs no stack."""

import numpy as np
import pytest

from graal_py import JavaException
from tests.support.java import compile_java, java_classes

SOURCE = """
class Bounded {
    record Light(int red, int blue) {}

    static Light trace(int[] scene, int at, int depth) {
        if (depth == 0 || scene[at] % 5 == 0) return new Light(at, 100 / scene[at]);
        Light mirrored = trace(scene, (at + 3) % 8, depth - 1);
        Light bent = trace(scene, at / 2, depth - 1);
        return new Light(mirrored.red * 3 + bent.blue, mirrored.blue - bent.red);
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int climb(int level, int top) {
        return level >= top ? 1 : level - 2 * climb(level + 1, top);
    }

    static void shallow(int[] scene, int[] out, int gid) {
        out[gid] = trace(scene, gid, 3).red;
    }

    static void vast(int[] scene, int[] out, int gid) {
        out[gid] = fibonacci(40);
    }

    static void open(int[] scene, int[] out, int gid) {
        out[gid] = climb(0, scene[gid]);
    }
}
"""


def scene():
    return np.array([7, 3, 10, 9, 4, 61, 2, 15], np.int32)


def verify(graal_verify, method, values):
    target = java_classes(SOURCE) / "Bounded.class"
    graal_verify(target, 8, values, np.zeros(8, np.int32), method=method)


def test_a_shallow_recursion_leaves_no_function_and_no_object(graal_verify):
    verify(graal_verify, "shallow", scene())
    hsail = compile_java(SOURCE, "shallow").hsail
    assert "&Bounded.trace" not in hsail
    assert "%heap" not in hsail


def test_it_can_be_disabled():
    assert "&Bounded.trace" in compile_java(SOURCE, "shallow", disable=["unrolling"]).hsail


def test_each_level_is_in_the_stack_trace(graal_verify):
    values = scene()
    values[6] = 0
    with pytest.raises(JavaException, match="/ by zero") as caught:
        verify(graal_verify, "shallow", values)
    assert [frame.method for frame in caught.value.stack_trace] == [*["trace"] * 3, "shallow"]


@pytest.mark.parametrize(("method", "callee"), [("vast", "fibonacci"), ("open", "climb")])
def test_one_that_does_not_end_soon_is_left_as_it_was(method, callee):
    hsail = compile_java(SOURCE, method).hsail
    assert f"&Bounded.{callee}" in hsail
    assert hsail == compile_java(SOURCE, method, disable=["unrolling"]).hsail
