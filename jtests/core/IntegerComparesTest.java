// Every if_icmp, if and lcmp condition is signed and right at the extremes.
package jtests.core;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeInts;
import static jtests.support.EdgeValues.pairedEdgeLongs;

import jtests.support.ArgumentsTester;

public class IntegerComparesTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, int[] b, long[] c, long[] d, boolean[] out, int gid) {
        int x = a[gid], y = b[gid];
        long p = c[gid], q = d[gid];
        out[22 * gid] = x == y;
        out[22 * gid + 1] = x != y;
        out[22 * gid + 2] = x < y;
        out[22 * gid + 3] = x <= y;
        out[22 * gid + 4] = x > y;
        out[22 * gid + 5] = x >= y;
        out[22 * gid + 6] = x == 0;
        out[22 * gid + 7] = x != 0;
        out[22 * gid + 8] = x < 0;
        out[22 * gid + 9] = x <= 0;
        out[22 * gid + 10] = x > 0;
        out[22 * gid + 11] = x >= 0;
        out[22 * gid + 12] = p == q;
        out[22 * gid + 13] = p != q;
        out[22 * gid + 14] = p < q;
        out[22 * gid + 15] = p <= q;
        out[22 * gid + 16] = p > q;
        out[22 * gid + 17] = p >= q;
        out[22 * gid + 18] = 5 < x;
        out[22 * gid + 19] = p < y;
        out[22 * gid + 20] = x >= 0 && x < y;
        out[22 * gid + 21] = x + Integer.MIN_VALUE < y + Integer.MIN_VALUE;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), pairedEdgeInts(RANGE), edgeLongs(RANGE), pairedEdgeLongs(RANGE),
                new boolean[22 * RANGE]};
    }
}
