// Routines added up to JDK 21: ceilDiv, ceilMod, clamp, unsignedMultiplyHigh and the exact divisions.
package jtests.newer;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class RecentRoutinesTest extends ArgumentsTester {
    public static final int RANGE = 650;
    public static final int MIN_JDK = 21;

    public static void run(
            int[] a, int[] b, long[] c, long[] d, double[] e, long[] out, double[] real, int gid) {
        int x = a[gid], y = b[gid] == 0 ? 5 : b[gid];
        long p = c[gid], q = d[gid] == 0 ? 5 : d[gid];
        real[2 * gid] = Math.clamp(e[gid], 0.0, 2.0);
        real[2 * gid + 1] = Math.clamp((float) e[gid], -1f, -0f);
        out[11 * gid] = Math.ceilDiv(x, y);
        out[11 * gid + 1] = Math.ceilMod(x, y);
        out[11 * gid + 2] = Math.ceilDiv(p, q);
        out[11 * gid + 3] = Math.ceilMod(p, q);
        out[11 * gid + 4] = Math.clamp(p, -100, Integer.MAX_VALUE);
        out[11 * gid + 5] = Math.clamp(p, -1L << 40, 7L);
        out[11 * gid + 6] = Math.unsignedMultiplyHigh(p, q);
        out[11 * gid + 7] = Math.divideExact(x, y);
        out[11 * gid + 8] = Math.floorDivExact(p, q);
        out[11 * gid + 9] = Math.ceilDivExact(p, q);
        out[11 * gid + 10] = Math.absExact(gid < 100 ? y : x);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(1), edgeInts(24), edgeLongs(1), edgeLongs(24), edgeDoubles(1),
                new long[11 * RANGE], new double[2 * RANGE]};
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
