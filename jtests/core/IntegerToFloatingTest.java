// i2f, l2f and l2d round once, to nearest even; l2f by way of double would round twice.
package jtests.core;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class IntegerToFloatingTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(int[] a, long[] b, float[] narrow, double[] wide, long[] back, int gid) {
        narrow[3 * gid] = (float) a[gid];
        narrow[3 * gid + 1] = (float) b[gid];
        narrow[3 * gid + 2] = (float) (double) b[gid];
        wide[3 * gid] = (double) a[gid];
        wide[3 * gid + 1] = (double) b[gid];
        wide[3 * gid + 2] = (double) (float) a[gid];
        back[2 * gid] = (int) (float) a[gid];
        back[2 * gid + 1] = (long) (double) b[gid];
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        long[] b = edgeLongs(RANGE);
        for (int i = 0; i < 240; i++) {
            int top = 54 + i % 9;
            long tie = (1L << top) + ((2L * (i % 4) + 1) << top - 24);
            b[100 + i] = (tie + i / 9 % 3 - 1) * (i < 120 ? 1 : -1);
        }
        return new Object[] {
                startingWith(edgeInts(RANGE), 16777219, -16777219, 33554434, 33554438, 0x7fffffbf,
                        0x7fffffc0),
                b, new float[3 * RANGE], new double[3 * RANGE], new long[2 * RANGE]};
    }
}
