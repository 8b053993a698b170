"""Objects and arrays that stay within a work-item cost no allocation, and change no result."""

import numpy as np
import pytest

from graal_py import JavaException
from tests.support.graphs import compile_verified

SOURCE = """
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

class Local {
    interface Shape { long area(); }
    record Square(int side) implements Shape { public long area() { return side * side; } }
    record Oblong(int a, long b) implements Shape { public long area() { return a * b; } }

    static void classes(long[] out, int gid) {
        Shape shape = gid % 3 == 0 ? new Square(gid) : gid % 7 > 0 ? new Oblong(gid, 5) : null;
        out[gid] = (shape instanceof Square ? 1000 : 0) + (shape == null ? -1 : shape.area());
        if (gid > 30) out[gid] += ((Oblong) shape).b();
    }

    static void best(long[] out, int gid) {
        Oblong best = null;
        for (int i = 0; i < 40 - gid; i++) {
            if (best == null || i * gid % 11 > best.b()) best = new Oblong(i, i * gid % 11);
        }
        out[gid] = best.a();
    }

    static void lengths(long[] out, int gid) {
        int[] few = gid % 4 == 0 ? new int[] {gid, 2} : new int[] {3, 4, gid};
        out[gid] = few.length * 100 + few[0];
        out[gid] += few[2];
    }

    static void random(long[] out, int gid) {
        Random random = new Random(gid);
        for (int i = 0; i < gid; i++) out[gid] += random.nextInt(100);
    }

    static void counter(long[] out, int gid) {
        AtomicInteger count = new AtomicInteger(gid);
        int seen = count.getAndAdd(5) + count.getAndSet(gid % 3) * 100;
        out[gid] = seen + (count.compareAndSet(1, 77) ? 10000 : 0) + count.get() * 100000L;
    }

    static void rows(long[] out, int gid) {
        long[] above = new long[12], row = new long[12];
        for (int i = 0; i < gid; i++) {
            row[0] = 1;
            for (int j = 1; j < row.length; j++) row[j] = above[j - 1] + above[j];
            long[] spare = above;
            above = row;
            row = spare;
        }
        out[gid] = above[gid % 12] - row[gid / 3];
    }

    static void fresh(long[] out, int gid) {
        short[] before = new short[3];
        for (int i = 0; i < gid; i++) {
            short[] next = new short[3];
            next[i % 3] = (short) (before[gid % 3] * 999 + i);
            next[gid % 3] += before[i % 3];
            before = next;
        }
        out[gid] = before[gid % 3];
    }

    static void third(long[] out, int gid) {
        int[] oldest = new int[3], before = new int[3];
        for (int i = 0; i < gid; i++) {
            int[] next = new int[3];
            next[i % 3] = oldest[gid % 3] * 7 + before[i % 2] + i;
            oldest = before;
            before = next;
        }
        out[gid] = oldest[gid % 3] * 1000L + before[gid % 2];
    }

    static void uneven(long[] out, int gid) {
        for (int round = 0; round < 3; round++) {
            int[] one = new int[gid & 7], other = new int[5];
            for (int i = 0; i < gid + round; i++) {
                for (int j = 0; j < one.length; j++) one[j] += i * j + other.length;
                int[] spare = one;
                one = other;
                other = spare;
            }
            for (int value : one) out[gid] = out[gid] * 3 + value;
        }
    }

    static final Oblong NONE = new Oblong(1, 2);
    static final Shape[] KNOWN = {new Square(3), NONE, null};
    static final Object[] KEPT = new Object[88];
    static class Cell { int value; Cell(int value) { this.value = value; } }

    static void sum(long[] out, int gid) {
        Oblong sum = NONE;
        for (int i = 0; i < gid % 5; i++) sum = new Oblong(sum.a() + 1, sum.b() * gid);
        out[gid] = sum == NONE ? -1 : sum.area();
    }

    static void strangers(long[] out, int gid) {
        Shape shape = gid % 4 == 3 ? new Oblong(gid, 7) : KNOWN[gid % 4];
        out[gid] = shape instanceof Oblong oblong ? oblong.b() : shape == null ? -1 : shape.area();
        if (gid > 30) out[gid] += ((Oblong) shape).a();
    }

    static void optional(long[] out, int gid) {
        Optional<Oblong> found = gid % 9 < 8 ? Optional.of(new Oblong(gid, 3)) : Optional.empty();
        out[gid] = found.isEmpty() ? -1 : found.get().area();
    }

    static void identity(long[] out, int gid) {
        Shape last = KNOWN[gid % 3];
        for (int i = 0; i < gid % 5; i++) last = i < 2 ? new Square(i) : new Oblong(i, gid);
        KEPT[gid] = last;
        if (gid % 2 == 0) KEPT[gid + 44] = last;
        out[gid] = (KEPT[gid] == KEPT[gid + 44] ? 1000 : 0) + (KEPT[gid] == NONE ? 2000 : 0);
        if (KEPT[gid] instanceof Shape shape) out[gid] += shape.area();
    }

    static void twice(long[] out, int gid) {
        Cell cell = new Cell(gid);
        for (int i = 0; i < gid % 3; i++) KEPT[gid + 44 * i] = cell;
        out[gid] = KEPT[gid] == KEPT[gid + 44] ? 1 : 0;
    }

    static void changed(long[] out, int gid) {
        Cell cell = new Cell(gid);
        if (gid % 2 == 0) KEPT[gid] = cell;
        if (KEPT[gid] instanceof Cell kept) kept.value += 100;
        out[gid] = cell.value;
    }

    static void overwritten(long[] out, int gid) {
        KEPT[gid] = new Cell(5);
        out[gid] = gid;
        Cell old = (Cell) KEPT[(int) out[gid] % 44];
        Cell either = gid % 2 == 0 ? old : new Cell(gid);
        old.value = 77;
        out[gid] = either.value;
    }
}
"""


def outcome(kernel, device):
    out, thrown = np.zeros(44, np.int64), None
    try:
        kernel.launch(len(out), out, device=device)
    except JavaException as error:
        thrown = str(error)
    return out.tolist(), thrown


@pytest.mark.filterwarnings("ignore:.*takes a lock")  # A real Random does.
@pytest.mark.parametrize(
    ("method", "allocates", "thrown"),
    [
        ("classes", False, "ClassCastException"),
        ("best", False, "NullPointerException"),
        ("lengths", False, "Index 2 out of bounds for length 2"),
        ("random", False, None),
        ("counter", False, None),
        ("rows", False, "Index 12 out of bounds for length 12"),
        ("fresh", False, None),  # Two arrays from one allocation are alive at once.
        ("third", True, None),  # And here three are.
        ("uneven", False, None),
        ("sum", False, None),
        ("strangers", False, "ClassCastException"),
        ("optional", False, None),
        *((name, True, None) for name in ("identity", "twice", "changed", "overwritten")),
    ],
)
def test_the_result_is_that_of_real_objects(device, method, allocates, thrown):
    phases = ["escape-analysis", "partial-escape-analysis", "private-arrays"]
    real = compile_verified(SOURCE, method, disable=phases)
    kernel = compile_verified(SOURCE, method)
    assert "OutOfMemory" in real.hsail
    assert ("OutOfMemory" in kernel.hsail) == allocates
    values, error = outcome(kernel, device)
    assert (values, error) == outcome(real, "sim")
    assert thrown in error if thrown else error is None


def test_a_kernel_that_allocates_may_begin_with_its_id(device):
    source = """class Last {
        static int[] kept;
        static void run(int gid) {
            kept = new int[gid];
            if (gid == 2) throw new IllegalStateException("" + gid);
        }
    }"""
    with pytest.raises(JavaException, match="IllegalStateException: 2"):
        compile_verified(source).launch(3, device=device)
