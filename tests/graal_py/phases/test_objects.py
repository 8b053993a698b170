"""Escape analysis and devirtualisation, on whole kernels."""

from pathlib import Path

import numpy as np
import pytest

from graal_py_hotspot_hsail.compiler.pipeline import PHASES_BY_NAME
from tests.support.graphs import compile_verified, graph_text

SOURCE = """
import java.util.function.IntUnaryOperator;

class E {
    record Vec(int x, int y) { Vec plus(Vec v) { return new Vec(x + v.x, y + v.y); } }
    static class Box { int n; Vec v; }
    static Object kept;

    static int temporary(int n) { return new Vec(n, 1).plus(new Vec(2, n)).y; }
    static int nested(int n) { Box b = new Box(); b.v = new Vec(n, 2); return b.v.x + b.n; }
    static int merged(int n) { return (n > 2 ? new Vec(n, 1) : new Vec(0, n)).y; }
    static int array(int n) { int[] a = {n, 2, 3}; a[1] += a[0]; return a[1] * a.length; }
    static int lambda(int n) { IntUnaryOperator f = x -> x + n; return f.applyAsInt(3); }
    static int locked(int n) { Box b = new Box(); synchronized (b) { b.n = n; } return b.n; }
    static int carried(int n) {
        Vec sum = new Vec(0, 1);
        for (int i = 0; i < n; i++) sum = sum.plus(new Vec(i, sum.x));
        return sum.y;
    }
    static int swapped(int n) {
        Box a = new Box(), b = new Box();
        for (int i = 0; i < n; i++) { Box t = a; a = b; b = t; a.n += i; }
        return 10 * a.n + b.n;
    }

    static int stored(int n) { Box b = new Box(); kept = b; return b.n; }
    static int indexed(int n) { int[] a = {1, 2, 3}; return a[n % 3]; }
    static int aliased(int n) {
        Box a = new Box(), b = n > 2 ? a : new Box();
        for (int i = 0; i < n; i++) b.n += 5;
        return a.n;
    }
    static int previous(int n) {
        Box now = new Box(), before = now;
        for (int i = 0; i < n; i++) {
            before = now;
            if (i % 2 == 1) now = new Box();
            now.n += i + 1;
        }
        return 10 * before.n + now.n;
    }

    static void run(int[] out, int gid) {
        out[4 * gid] = carried(gid);
        out[4 * gid + 1] = swapped(gid);
        out[4 * gid + 2] = aliased(gid);
        out[4 * gid + 3] = previous(gid);
    }

    interface Shape { int area(); }
    static class Square implements Shape { public int area() { return 4; } }
    static class Tile extends Square {}
    static class Disc implements Shape { public int area() { return 3; } }
    static class Late extends Square { public int area() { return 5; } }
    static Shape[] shapes = new Shape[2];

    static int oneTarget(int n) {
        shapes[0] = new Square();
        shapes[1] = new Tile();
        return shapes[n].area();
    }
    static int twoTargets(int n) {
        shapes[0] = new Square();
        shapes[1] = new Disc();
        return shapes[n].area();
    }
    static void lateTarget(int[] out, int gid) {
        shapes[0] = new Square();
        for (int i = 0; i < 2; i++) {
            out[i] = shapes[0].area();
            shapes[0] = new Late();
        }
    }
}
"""


def graph(method, **options):
    return graph_text(SOURCE, method, "replace_scalars", **options)


@pytest.mark.parametrize(
    "method", ["temporary", "nested", "merged", "array", "lambda", "locked", "carried", "swapped"]
)
def test_allocates_nothing(method):
    assert " New" not in graph(method)


@pytest.mark.parametrize("method", ["stored", "indexed", "aliased", "previous"])
def test_must_allocate(method):
    assert " New" in graph(method)


def test_identity_is_kept():
    compile_verified(SOURCE).launch(5, out := np.zeros(20, np.int32))
    assert out.reshape(5, 4).T.tolist() == [
        [1, 1, 1, 2, 5],
        [0, 0, 10, 21, 42],
        [0, 0, 0, 15, 20],
        [0, 11, 12, 55, 54],
    ]


def test_the_ray_tracer_allocates_nothing():
    source = (Path(__file__).parents[3] / "benchmarks/kernels/RayTrace.java").read_text()
    assert "OutOfMemory" not in compile_verified(source).hsail
    assert "OutOfMemory" in compile_verified(source, disable=["escape-analysis"]).hsail


def test_one_implementation_is_inlined_without_a_test():
    text = graph("oneTarget")
    assert "LoadHub" not in text
    assert "Invoke" not in text


def test_a_few_implementations_are_inlined_under_a_switch():
    text = graph("twoTargets")
    assert "LoadHub" in text
    assert "Invoke" not in text


def test_a_class_met_after_the_call_undoes_the_binding():
    compile_verified(SOURCE, "lateTarget").launch(1, out := np.zeros(2, np.int32))
    assert out.tolist() == [4, 5]


def test_only_known_phases_can_be_disabled():
    with pytest.raises(ValueError, match=", ".join(PHASES_BY_NAME)):
        compile_verified(SOURCE, disable=["lowering"])
