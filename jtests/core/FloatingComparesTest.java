// fcmpl, fcmpg, dcmpl and dcmpg: NaN is unordered under every condition and its negation.
package jtests.core;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeFloats;
import static jtests.support.EdgeValues.pairedEdgeDoubles;
import static jtests.support.EdgeValues.pairedEdgeFloats;

import jtests.support.ArgumentsTester;

public class FloatingComparesTest extends ArgumentsTester {
    public static final int RANGE = 600;

    public static void run(
            float[] a, float[] b, double[] c, double[] d, boolean[] out, double[] picked, int gid) {
        float x = a[gid], y = b[gid];
        double p = c[gid], q = d[gid];
        out[19 * gid] = x == y;
        out[19 * gid + 1] = x != y;
        out[19 * gid + 2] = x < y;
        out[19 * gid + 3] = x <= y;
        out[19 * gid + 4] = x > y;
        out[19 * gid + 5] = x >= y;
        out[19 * gid + 6] = !(x < y);
        out[19 * gid + 7] = !(x >= y);
        out[19 * gid + 8] = x != x;
        out[19 * gid + 9] = p == q;
        out[19 * gid + 10] = p != q;
        out[19 * gid + 11] = p < q;
        out[19 * gid + 12] = p <= q;
        out[19 * gid + 13] = p > q;
        out[19 * gid + 14] = p >= q;
        out[19 * gid + 15] = !(p > q);
        out[19 * gid + 16] = !(p <= q);
        out[19 * gid + 17] = p == p;
        out[19 * gid + 18] = p < q || p > q;
        picked[6 * gid] = x < y ? x : y;
        picked[6 * gid + 1] = x >= y ? x : y;
        picked[6 * gid + 2] = p > q ? p : q;
        picked[6 * gid + 3] = !(p <= q) ? p : q;
        picked[6 * gid + 4] = p < 0 ? -p : p;
        picked[6 * gid + 5] = p == 0 ? 0.0 : p;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeFloats(RANGE), pairedEdgeFloats(RANGE), edgeDoubles(RANGE),
                pairedEdgeDoubles(RANGE), new boolean[19 * RANGE], new double[6 * RANGE]};
    }
}
