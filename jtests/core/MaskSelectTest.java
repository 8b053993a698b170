// (x & m) == 0 ? a : b for every operand and result width, as a select and as a branch.
package jtests.core;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeInts;
import static jtests.support.EdgeValues.pairedEdgeLongs;

import jtests.support.ArgumentsTester;

public class MaskSelectTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, int[] b, long[] c, long[] d, long[] whole, double[] real, int gid) {
        int x = a[gid], m = b[gid];
        long y = c[gid], n = d[gid];
        whole[7 * gid] = (x & m) == 0 ? x : m;
        whole[7 * gid + 1] = (x & m) != 0 ? 1 : 0;
        whole[7 * gid + 2] = (x & 0x80000000) == 0 ? y : n;
        whole[7 * gid + 3] = (y & n) == 0 ? x : m;
        whole[7 * gid + 4] = (y & 1L << 32) != 0 ? y : -1;
        whole[7 * gid + 5] = (x & m) == m ? 3 : 4;
        whole[7 * gid + 6] = (x & m) > 0 ? 5 : 6;
        real[2 * gid] = (x & m) == 0 ? 1.5f : -0f;
        real[2 * gid + 1] = (y & n) != 0 ? 0.25 : Double.NaN;
        if ((y & n) == 0) a[gid] = 42;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), pairedEdgeInts(RANGE), edgeLongs(RANGE), pairedEdgeLongs(RANGE),
                new long[7 * RANGE], new double[2 * RANGE]};
    }
}
