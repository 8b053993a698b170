// i2f, l2f and l2d round once, to nearest even; l2f by way of double would round twice.
package jtests.core;

import static jtests.support.Inputs.startingWith;

import java.util.Random;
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
        long[] b = edgeLongs(1);
        for (int i = 0; i < 240; i++) {
            int top = 54 + i % 9;
            long tie = (1L << top) + ((2L * (i % 4) + 1) << top - 24);
            b[100 + i] = (tie + i / 9 % 3 - 1) * (i < 120 ? 1 : -1);
        }
        return new Object[] {
                startingWith(edgeInts(1), 16777219, -16777219, 33554434, 33554438, 0x7fffffbf, 0x7fffffc0), b,
                new float[3 * RANGE], new double[3 * RANGE], new long[2 * RANGE]};
    }

    // Strides 1 and 24 pair every edge value with every other; the rest is random.
    private static int[] edgeInts(int stride) {
        int[] edge = {0, 1, -1, 2, -2, 3, -7, 31, 32, 33, 63, 64, -33, 127, 128, -129, 255, 32768, 65535,
                16777217, 0x55555555, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
        Random random = new Random(stride);
        int[] values = new int[RANGE];
        for (int i = 0; i < RANGE; i++)
            values[i] = i < 24 * 24 ? edge[i / stride % 24] : random.nextInt() >> random.nextInt(32);
        return values;
    }

    // Strides 1 and 24 pair every edge value with every other; the rest is random.
    private static long[] edgeLongs(int stride) {
        long[] edge = {0, 1, -1, 2, -2, 3, -7, 63, 64, -65, 0x7fffffffL, 0x80000000L, -0x80000000L,
                -0x80000001L, 0xffffffffL, 1L << 32, (1L << 32) + 1, -(1L << 32), (1L << 53) + 1, 3037000500L,
                0x5555555555555555L, Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1};
        Random random = new Random(stride);
        long[] values = new long[RANGE];
        for (int i = 0; i < RANGE; i++)
            values[i] = i < 24 * 24 ? edge[i / stride % 24] : random.nextLong() >> random.nextInt(64);
        return values;
    }
}
