"""What a comparison with a JVM cannot show: contention, entropy, and the size of the code."""

import re

import numpy as np
import pytest

from tests.support.java import JDKS, compile_java

SOURCE = """
import java.util.concurrent.atomic.*;

class Edge {
    static final AtomicInteger TICKETS = new AtomicInteger();
    static final AtomicLong LARGEST = new AtomicLong();
    static final AtomicIntegerArray BINS = new AtomicIntegerArray(4);
    static final LongAdder SUM = new LongAdder();
    static final DoubleAdder HALVES = new DoubleAdder();
    static final AtomicBoolean CLAIMED = new AtomicBoolean();
    static final AtomicReference<Link> STACK = new AtomicReference<>();
    static volatile int winner;

    record Link(int id, Link next) {}

    static void contend(boolean report, long[] out, int gid) {
        if (report) {
            out[0] = LARGEST.get();
            out[1] = BINS.get(3);
            out[2] = SUM.sum();
            out[3] = (long) HALVES.sum();
            out[4] = winner;
            for (Link link = STACK.get(); link != null; link = link.next) out[5] += link.id;
            return;
        }
        out[TICKETS.getAndIncrement()]++;
        LARGEST.accumulateAndGet(gid, Math::max);
        BINS.incrementAndGet(gid % 4);
        SUM.add(gid);
        HALVES.add(0.5);
        if (CLAIMED.compareAndSet(false, true)) winner++;
        STACK.updateAndGet(top -> new Link(gid, top));
    }

    static void count(int gid) { SUM.increment(); TICKETS.addAndGet(2); }

    static void random(double[] out, int gid) { out[gid] = Math.random(); }

    static void copy(float[] from, float[] to, int gid) {
        System.arraycopy(from.clone(), 0, to, 4 * gid, 4);
    }

    static class Money {
        static String TEXT = new java.math.BigDecimal("2.500").stripTrailingZeros().toString();
    }
    static void money(char[] out, int gid) { out[gid] = Money.TEXT.charAt(gid); }

    static void complain(int[] data, int gid) {
        if (data[gid] < 0) throw new IllegalArgumentException("item " + gid + " is " + data[gid]);
    }
}
"""


def test_contended_atomics_lose_no_update(device):
    n, kernel = 200, compile_java(SOURCE, "contend")
    tickets, totals = np.zeros(n, np.int64), np.zeros(6, np.int64)
    kernel.launch(n, False, tickets, device=device)
    kernel.launch(1, True, totals, device=device)
    assert tickets.tolist() == [1] * n
    assert totals.tolist() == [n - 1, n // 4, sum(range(n)), n // 2, 1, sum(range(n))]


@pytest.mark.parametrize("jdk", JDKS, ids=lambda home: home.name)
def test_counters_are_single_atomic_additions(jdk):
    hsail = compile_java(SOURCE, "count", jdk=jdk).hsail
    kernel = hsail[hsail.index("kernel &") :]
    assert re.findall(r"atomic\w*?_(add|cas)_\w+(32|64)", kernel) == [("add", "64"), ("add", "32")]


@pytest.mark.parametrize("jdk", JDKS, ids=lambda home: home.name)
def test_big_decimal_initialises_within_the_step_limit(jdk):
    out = np.zeros(3, np.uint16)
    compile_java(SOURCE, "money", jdk=jdk).launch(3, out)
    assert out.tobytes().decode("utf-16-le") == "2.5"


def test_math_random_is_uniform_and_differs_between_kernels_with_the_same_code():
    kernels = [compile_java(SOURCE, "random") for _ in range(2)]
    draws = np.zeros((2, 10_000))
    for kernel, row in zip(kernels, draws, strict=True):
        kernel.launch(row.size, row)
    assert kernels[0].hsail == kernels[1].hsail
    assert np.unique(draws).size == draws.size
    counts, _ = np.histogram(draws, bins=4, range=(0, 1))
    assert abs(counts - 5000).max() < 500  # Eight standard deviations.


def test_arraycopy_and_clone_leave_arguments_where_they_lie():
    kernel = compile_java(SOURCE, "copy")
    source, target = np.arange(4, dtype=np.float32), np.zeros(8, np.float32)
    kernel.launch(2, source, target)
    assert target.tolist() == [0, 1, 2, 3] * 2
    assert "%to.length" in kernel.hsail


@pytest.mark.parametrize("jdk", JDKS, ids=lambda home: home.name)
def test_an_error_message_brings_few_functions_and_no_recursion(jdk):
    hsail = compile_java(SOURCE, "complain", jdk=jdk).hsail
    assert len(re.findall("^function", hsail, re.MULTILINE)) < 25
    assert "StackOverflow" not in hsail
