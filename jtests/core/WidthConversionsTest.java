// i2b, i2c, i2s, i2l, l2i, f2d and d2f, alone and chained; d2f ties, overflow and underflow.
package jtests.core;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeFloats;
import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class WidthConversionsTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(int[] a, long[] b, float[] c, double[] d, long[] whole, double[] real, int gid) {
        int x = a[gid];
        long y = b[gid];
        whole[11 * gid] = (byte) x;
        whole[11 * gid + 1] = (char) x;
        whole[11 * gid + 2] = (short) x;
        whole[11 * gid + 3] = x;
        whole[11 * gid + 4] = (int) y;
        whole[11 * gid + 5] = (char) (byte) x;
        whole[11 * gid + 6] = (short) (char) x;
        whole[11 * gid + 7] = (byte) y;
        whole[11 * gid + 8] = (char) y;
        whole[11 * gid + 9] = (int) (y >>> 32);
        whole[11 * gid + 10] = x & 0xffffffffL;
        real[4 * gid] = c[gid];
        real[4 * gid + 1] = (float) d[gid];
        real[4 * gid + 2] = (float) (c[gid] * 0.1);
        real[4 * gid + 3] = c[gid] * 0.1f;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), edgeLongs(RANGE), edgeFloats(RANGE),
                startingWith(edgeDoubles(RANGE), 0x1.000001p0, 0x1.000003p0, 0x1.0000010000001p0,
                        0x1.ffffffp127, 0x1.fffffefffffffp127, 0x1p-150, 0x1.0000000000001p-150, -0x1.8p-149,
                        -1e-60),
                new long[11 * RANGE], new double[4 * RANGE]};
    }
}
