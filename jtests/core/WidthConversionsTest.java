// i2b, i2c, i2s, i2l, l2i, f2d and d2f, alone and chained; d2f ties, overflow and underflow.
package jtests.core;

import static jtests.support.Inputs.startingWith;

import java.util.Random;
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
        return new Object[] {edgeInts(1), edgeLongs(1), edgeFloats(1),
                startingWith(edgeDoubles(1), 0x1.000001p0, 0x1.000003p0, 0x1.0000010000001p0, 0x1.ffffffp127,
                        0x1.fffffefffffffp127, 0x1p-150, 0x1.0000000000001p-150, -0x1.8p-149, -1e-60),
                new long[11 * RANGE], new double[4 * RANGE]};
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

    // Strides 1 and 24 pair every edge value with every other; the rest is random.
    private static float[] edgeFloats(int stride) {
        float[] edge = {0f, -0f, 1f, -1f, 0.5f, -0.5f, 1.5f, -2.5f, 3f, 0.1f, 0x1.fffffep-2f, 0x1.000002p0f,
                0x1.000002p23f, 0x1p31f, -0x1p63f, 1e30f, Float.MIN_VALUE, -0x1.8p-140f, Float.MIN_NORMAL,
                Float.MAX_VALUE, -Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY,
                Float.NaN};
        Random random = new Random(stride);
        float[] values = new float[RANGE];
        for (int i = 0; i < RANGE; i++)
            values[i] = i < 24 * 24 ? edge[i / stride % 24]
                                    : Math.scalb(random.nextFloat() - 0.5f, random.nextInt(40) - 10);
        return values;
    }

    // Strides 1 and 24 pair every edge value with every other; the rest is random.
    private static double[] edgeDoubles(int stride) {
        double[] edge = {0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, -2.5, 3, 0.1, 0x1.fffffffffffffp-2,
                0x1.0000000000001p0, 0x1.0000000000001p52, 0x1p31, -0x1p63, 1e300, Double.MIN_VALUE,
                -0x1.8p-1060, Double.MIN_NORMAL, Double.MAX_VALUE, -Double.MAX_VALUE,
                Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};
        Random random = new Random(stride);
        double[] values = new double[RANGE];
        for (int i = 0; i < RANGE; i++)
            values[i] = i < 24 * 24 ? edge[i / stride % 24]
                                    : Math.scalb(random.nextDouble() - 0.5, random.nextInt(80) - 20);
        return values;
    }
}
