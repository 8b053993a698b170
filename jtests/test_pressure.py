"""Kernels that run short of something: registers, memory, or one contended word."""

import re

import numpy as np
import pytest

from tests.support.java import compile_java

SOURCE = """import java.util.concurrent.atomic.*;

class Pressure {
    /** Four columns at once, so that floats, ints, doubles, longs and rows are live together. */
    static void multiply(float[][] a, float[][] b, float[][] c, double[][] wide, long[][] hashes,
            int gid) {
        int row = gid / (b[0].length / 4), column = gid % (b[0].length / 4) * 4;
        float f0 = 0, f1 = 0, f2 = 0, f3 = 0;
        double d0 = 0, d1 = 0, d2 = 0, d3 = 0;
        long hash = 0;
        int signs = 0;
        for (int k = 0; k < b.length; k++) {
            float x = a[row][k];
            float[] y = b[k];
            f0 += x * y[column];
            d0 += (double) x * y[column];
            f1 += x * y[column + 1];
            d1 += (double) x * y[column + 1];
            f2 += x * y[column + 2];
            d2 += (double) x * y[column + 2];
            f3 += x * y[column + 3];
            d3 += (double) x * y[column + 3];
            hash = hash * 0x100000001b3L + Float.floatToRawIntBits(x);
            signs += x < 0 ? 1 : 0;
        }
        float[] narrowRow = c[row];
        double[] wideRow = wide[row];
        narrowRow[column] = f0; narrowRow[column + 1] = f1;
        narrowRow[column + 2] = f2; narrowRow[column + 3] = f3;
        wideRow[column] = d0; wideRow[column + 1] = d1;
        wideRow[column + 2] = d2; wideRow[column + 3] = d3;
        hashes[row][column / 4] = hash + signs;
    }

    static class Node {
        int value;
        Node next;
    }

    static final AtomicInteger TICKETS = new AtomicInteger();
    static final AtomicLong PRODUCT = new AtomicLong(1);
    static final AtomicIntegerArray BINS = new AtomicIntegerArray(3);
    static final LongAdder SUM = new LongAdder();
    static final AtomicReference<Node> STACK = new AtomicReference<>();

    static void contend(int[] tickets, long[] totals, int gid) {
        if (tickets == null) {
            totals[0] = PRODUCT.get();
            totals[1] = SUM.sum();
            totals[2] = BINS.get(1);
            for (Node node = STACK.get(); node != null; node = node.next) totals[3] += node.value;
            return;
        }
        tickets[gid] = TICKETS.getAndIncrement();
        BINS.addAndGet(gid % 3, 2);
        SUM.add(gid);
        long old;
        do {
            old = PRODUCT.get();
        } while (!PRODUCT.compareAndSet(old, old * (2 * gid + 1)));
        Node node = new Node();
        node.value = gid;
        do {
            node.next = STACK.get();
        } while (!STACK.compareAndSet(node.next, node));
    }

    static void litter(int length, int from, int[] out, int gid) {
        int[] scratch = new int[gid < from ? 2 : length];
        int place = gid % (scratch.length - 1);
        scratch[place] += gid;
        out[gid] = scratch[place] + scratch[place + 1] + scratch.length;
    }
}
"""


def test_a_product_of_matrices_with_spills_of_both_widths(device):
    kernel = compile_java(SOURCE, "multiply", max_registers=24)
    assert {"32", "64"} <= set(re.findall(r"st_spill\w*?(?:\(\d\))?_[a-z](\d\d)", kernel.hsail))
    random = np.random.default_rng(1)
    a, b = random.standard_normal((9, 21), "f4"), random.standard_normal((21, 12), "f4")
    c, wide, hashes = np.zeros((9, 12), "f4"), np.zeros((9, 12)), np.zeros((9, 3), "i8")
    kernel.launch(9 * 3, a, b, c, wide, hashes, device=device)
    hash = np.zeros(9, "i8")
    for column in a.T:
        hash = hash * 0x100000001B3 + column.view("i4")
    for result in (c, wide):  # Summed in Java's order.
        assert (result == sum(map(np.outer, a.T.astype(result.dtype), b))).all()
    assert (hash + (a < 0).sum(axis=1) == hashes.T).all()


def test_contended_atomics_lose_no_update(device):
    kernel, count = compile_java(SOURCE, "contend"), 600 if device == "sim" else 30_000
    tickets, totals = np.zeros(count, "i4"), np.zeros(4, "i8")
    kernel.launch(count, tickets, None, device=device)
    kernel.launch(1, None, totals, device=device)
    ids = np.arange(count)
    assert (np.sort(tickets) == ids).all()
    assert totals.tolist() == [np.prod(2 * ids + 1), ids.sum(), 2 * count // 3, ids.sum()]


@pytest.mark.parametrize(("count", "start"), [(1_000_000, 0), (500_000, 350_000)])
def test_work_items_that_each_drop_10_kb_run_in_a_heap_of_1_gib(device, count, start):
    kernel, out = compile_java(SOURCE, "litter"), np.zeros(count, "i4")
    kernel.launch(count, 2560, start, out, device=device, heap_size=1 << 30)
    ids = np.arange(count)
    assert (out == ids + np.where(ids < start, 2, 2560)).all()
