"""Predication on Java as javac writes it. The files in ir/predication have each obstacle alone."""

import numpy as np
import pytest

from tests.support.graphs import compile_verified, graph_text, mnemonics

SOURCE = """
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;

class P {
    static final AtomicInteger COUNT = new AtomicInteger();
    static volatile int flag;
    int field;

    static int diamond(int x, int y) { int r; if (x < y) r = x * 3; else r = y - x; return r; }
    static int triangle(int x, int y) { if (x < y) x += 7; return x; }
    static int nested(int x, int y) { return x < 0 ? (y < 0 ? 1 : x * y) : y > 4 ? y - x : 2; }
    static int chain(int x, int y) { return x > 0 && y > 0 || x == y ? x : -y; }
    static int pair(int x, int y) { if (x > y) { int t = x; x = y; y = t; } return x * 9 + y; }
    static int byConstant(int x, int y) { return x > 0 ? y / 3 : x; }
    static float floats(float x, float y) { return x != y ? x * y : Math.abs(x); }

    static int store(int[] a, int x) { if (x > 0) a[0] = x; return x; }
    static int load(int[] a, int x) { return x < a.length ? a[x] : 0; }
    static int field(P p, int x) { return p != null ? p.field : x; }
    static int length(int[] a, int x) { return a != null ? a.length : x; }
    static int guard(int x, int y) { return y != 0 ? x / y : x; }
    static int call(int x, int y) { return x > 0 ? call(x - 1, y) : y; }
    static int atomic(int x, int y) { return x > 0 ? COUNT.getAndIncrement() : y; }
    static int volatileLoad(int x, int y) { return x > 0 ? flag : y; }
    static int fence(int x, int y) { if (x > 0) { VarHandle.fullFence(); y++; } return y; }
    static double costly(double x, double y) { return x > 0 ? Math.sqrt(x) / y / x : y; }

    static void run(int[] out, int[] a, int gid) {
        int x = gid / 9 - 3, y = gid % 9 - 3;
        out[gid] = diamond(x, y) + 3 * triangle(x, y) + 5 * nested(x, y) + 7 * chain(x, y)
            + 11 * pair(x, y) + 13 * guard(x, y) + 17 * length(a, x);
    }
}
"""


def graph(method):
    return graph_text(SOURCE, method, "remove_dead_code")


@pytest.mark.parametrize(
    "method", ["diamond", "triangle", "nested", "chain", "pair", "byConstant", "floats"]
)
def test_becomes_selects(method):
    text = graph(method)
    assert "Conditional" in text
    assert " If " not in text


@pytest.mark.parametrize(
    "method",
    [
        *("store", "load", "field", "length", "guard", "call", "atomic", "volatileLoad", "fence"),
        "costly",
    ],
)
def test_stays_a_branch(method):
    text = graph_text(SOURCE, method, "predicate")
    assert " If " in text
    assert "Conditional" not in text


def test_disabling_it_changes_the_code_and_not_the_results(device):
    def expected(x, y):
        nested = (1 if y < 0 else x * y) if x < 0 else y - x if y > 4 else 2
        return (
            (x * 3 if x < y else y - x)
            + 3 * (x + 7 * (x < y))
            + 5 * nested
            + 7 * (x if (x > 0 and y > 0) or x == y else -y)
            + 11 * (min(x, y) * 9 + max(x, y))
            + 13 * (int(x / y) if y else x)
            + 17 * x
        )

    on, off = compile_verified(SOURCE), compile_verified(SOURCE, disable=["predication"])
    assert mnemonics(on).count("cbr_b1") + 6 <= mnemonics(off).count("cbr_b1")
    for kernel in (on, off):
        kernel.launch(81, out := np.zeros(81, np.int32), None, device=device)
        assert out.tolist() == [expected(x, y) for x in range(-3, 6) for y in range(-3, 6)]
