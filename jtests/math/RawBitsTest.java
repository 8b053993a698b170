// Raw-bits conversions keep quiet-NaN payloads; floatToIntBits and compare collapse them.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class RawBitsTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, long[] b, float[] c, double[] d, long[] whole, double[] real, int gid) {
        float f = Float.intBitsToFloat(a[gid]);
        double g = Double.longBitsToDouble(b[gid]);
        whole[9 * gid] = Float.floatToIntBits(f);
        whole[9 * gid + 1] = Double.doubleToLongBits(g);
        whole[9 * gid + 2] = Float.floatToRawIntBits(Float.intBitsToFloat(a[gid] | 1 << 22));
        whole[9 * gid + 3] = Double.doubleToRawLongBits(Double.longBitsToDouble(b[gid] | 1L << 51));
        whole[9 * gid + 4] = Float.floatToRawIntBits(c[gid]);
        whole[9 * gid + 5] = Double.doubleToRawLongBits(d[gid]);
        whole[9 * gid + 6] = Float.compare(f, c[gid]);
        whole[9 * gid + 7] = Double.compare(g, d[gid]);
        whole[9 * gid + 8] = (Float.isNaN(f) ? 1 : 0) + (Float.isFinite(c[gid]) ? 2 : 0)
                + (Double.isInfinite(d[gid]) ? 4 : 0);
        real[2 * gid] = f;
        real[2 * gid + 1] = g;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(1), edgeLongs(1), edgeFloats(24), edgeDoubles(24), new long[9 * RANGE],
                new double[2 * RANGE]};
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
