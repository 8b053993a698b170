import numpy as np
import pytest

import graal_py
from tests.support.java import compile_java

SOURCE = """
class Wrapper {
    static { System.loadLibrary("wrapper"); }
    static long early = triple(5L);

    static native long triple(long x);
    static native int triple(int x);

    static void run(long[] out, int gid) {
        Shape shape = gid == 0 ? new Square() : new Disc();
        out[gid] = early + triple((long) gid) + shape.area() + System.nanoTime();
    }

    static void other(long[] out, int gid) { out[gid] = triple(gid); }
}

interface Shape { int area(); }
class Square implements Shape { int side = 10; public native int area(); }
class Disc implements Shape { public int area() { return 300; } }

class Plain {
    static void loadLibrary(String name) {}
    static long triple(long x) { return 3 * x; }
    static int area(Square self) { return self.side * self.side; }
    static long now() { return 1000; }
}
"""
SUBSTITUTIONS = {
    "java.lang.System.loadLibrary": "Plain.loadLibrary",
    "java.lang.System.nanoTime": "Plain.now",
    "Wrapper.triple": "Plain.triple",
    "Square.area()I": "Plain.area",
}


@pytest.mark.parametrize("inline", [True, False])
def test_substitutes_run_in_kernels_and_in_initialisers(device, inline):
    kernel = compile_java(SOURCE, substitutions=SUBSTITUTIONS, inline_everything=inline)
    kernel.launch(2, out := np.zeros(2, np.int64), device=device)
    assert out.tolist() == [15 + 0 + 100 + 1000, 15 + 3 + 300 + 1000]


def test_an_overload_without_a_substitute_stays_as_it_is():
    with pytest.raises(graal_py.CompileError, match=r"native method Wrapper.triple\(int\)"):
        compile_java(SOURCE, "other", substitutions=SUBSTITUTIONS)


@pytest.mark.parametrize(
    ("original", "substitute", "message"),
    [
        ("Square.area", "Plain.now", r"declare static int now\(Square\)"),
        ("Square.area", "Disc.area", "Disc.area cannot stand for Square.area"),
        ("Shape.area", "Plain.area", "abstract"),
        ("Square.volume", "Plain.area", "Square declares no method named volume"),
        ("Square.area", "Absent.area", "cannot find the class Absent"),
    ],
)
def test_a_substitution_that_could_have_no_effect_is_refused(original, substitute, message):
    with pytest.raises(graal_py.CompileError, match=message):
        compile_java(SOURCE, substitutions={original: substitute})
