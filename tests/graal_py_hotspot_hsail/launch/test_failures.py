"""Exceptions, a full heap, a full stack and locks."""

import pickle

import numpy as np
import pytest

from graal_py import Error, JavaException, StackFrame
from graal_py_hotspot_hsail.launch import device_heap
from tests.support.java import compile_java

SOURCE = """class Failing {
    static class Custom extends RuntimeException {
        final int code;

        Custom(int code) { this.code = code; }

        @Override
        public String getMessage() { return code == 13 ? null : code == 17 ? NAMES[9] : NAMES[0]; }
    }

    static final String[] NAMES = {"custom"};
    static int[][] hoard = new int[64][];
    static int total;

    static int pick(int[] table, int index) {
        return table[index];
    }

    static void checked(int[] table, int[] out, int gid) {
        out[gid] = 1;
        out[gid] += pick(table, gid % 1000 == 777 ? -gid : 0);
    }

    static void thrown(int from, int[] out, int gid) {
        int[] garbage = new int[out.length];
        garbage[gid] = out[gid] = 1;
        if (gid >= from && gid % 2 == 1) throw new Custom(gid);
        out[gid] += garbage[garbage[gid] * gid];
    }

    static void hoarding(int length, int gid) {
        hoard[gid] = length == 0 ? null : new int[length];
    }

    static void replacing(int length, int gid) {
        int[] made = new int[length];
        made[length - 1] = gid;
        hoard[gid % 64] = made;
    }

    static void matrix(int[][] m, int gid) {
        m[gid][0] = 1;
    }

    static int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1);
    }

    static void deep(int[] depths, int gid) {
        depths[gid] = -depth(depths[gid]);
    }

    static void locked(int[] out, int gid) {
        synchronized (NAMES) {
            int before = total;
            for (int i = 0; i < gid % 7; i++) out[1] += i;
            out[0] = total = before + 1;
        }
    }
}
"""


def frame(method, text):
    line = next(n for n, code in enumerate(SOURCE.splitlines(), 1) if text in code)
    return StackFrame("Failing", method, "Failing.java", line)


def failure(kernel, *args, **options):
    with pytest.raises(JavaException) as caught:
        kernel.launch(*args, **options)
    return caught.value


@pytest.mark.parametrize("inline", [True, False])
def test_the_lowest_failure_is_raised_and_the_others_finish(device, inline):
    kernel = compile_java(SOURCE, "checked", inline_everything=inline)
    table, out = np.array([5], np.int32), np.zeros(20_000, np.int32)
    error = failure(kernel, len(out), table, out, device=device)
    assert isinstance(error, Error) and error.work_item == 777
    assert error.class_name == "java.lang.ArrayIndexOutOfBoundsException"
    assert error.message == "Index -777 out of bounds for length 1"
    assert list(error.stack_trace) == [
        frame("pick", "table[index]"),
        frame("checked", "pick(table"),
    ]
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
    assert out.tolist() == [1 if i % 1000 == 777 else 6 for i in range(len(out))]
    kernel.launch(777, table, out, device=device)


def test_a_thrown_object_survives_collections(device, monkeypatch):
    monkeypatch.setattr(device_heap, "_MAX_NURSERY", 1 << 18)
    kernel, out = compile_java(SOURCE, "thrown"), np.zeros(600, np.int32)
    error = failure(kernel, len(out), 20, out, device=device)
    assert (error.class_name, error.message, error.work_item) == ("Failing$Custom", "custom", 21)
    assert list(error.stack_trace) == [frame("thrown", "new Custom")]
    assert out.tolist() == [2] * 20 + [2, 1] * 290
    for first in (13, 17):  # Its getMessage gives null, or fails.
        assert failure(kernel, 20, first, out, device=device).message is None


def test_a_full_heap_is_an_out_of_memory_error_with_a_hint(device):
    kernel, size = compile_java(SOURCE, "hoarding"), 8 << 20
    error = failure(kernel, 64, 1 << 16, device=device, heap_size=size)
    assert (error.class_name, error.message) == ("java.lang.OutOfMemoryError", "Java heap space")
    assert list(error.stack_trace) == [frame("hoarding", "hoard[gid] =")]
    assert "8,388,608 bytes" in str(error) and "heap_size" in str(error)
    kernel.launch(64, 0, device=device, heap_size=size)
    kernel.launch(24, 1 << 16, device=device, heap_size=size)
    kernel.launch(64, 1 << 16, device=device, heap_size=8 * size)


def test_survivors_that_die_later_are_collected_too(device):
    kernel = compile_java(SOURCE, "replacing")
    kernel.launch(3000, 2500, device=device, heap_size=4 << 20)
    assert [row[-1] % 64 for row in kernel.new("Failing").hoard] == list(range(64))


def test_arguments_that_do_not_fit_the_heap():
    matrix = np.zeros((4, 1 << 16), np.int32)
    error = failure(compile_java(SOURCE, "matrix"), 4, matrix, heap_size=1 << 20)
    assert error.class_name == "java.lang.OutOfMemoryError" and "heap_size" in error.hint
    assert not matrix.any()


def test_a_thousand_frames_fit_and_runaway_recursion_fails_alone(device):
    depths = np.array([1000, 3, -1, 1000, -1], np.int32)
    error = failure(compile_java(SOURCE, "deep"), 5, depths, device=device)
    assert (error.class_name, error.work_item) == ("java.lang.StackOverflowError", 2)
    assert error.message is None and len(error.stack_trace) == 1024
    assert error.stack_trace[1] == frame("depth", "depth(n - 1)")
    assert depths.tolist() == [-1000, -3, -1, -1000, -1]


def test_synchronized_excludes(device):
    out, count = np.zeros(2, np.int32), 70_000 if device == "cpu" else 700
    with pytest.warns(RuntimeWarning, match="Failing.java:.* one at a time") as warnings:
        compile_java(SOURCE, "locked").launch(count, out, device=device)
    assert out.tolist() == [count, 5 * count]
    assert warnings[0].filename == __file__
