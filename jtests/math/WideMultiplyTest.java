// multiplyHigh and multiplyFull, and the (long, int) forms of floorDiv, floorMod and multiplyExact.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class WideMultiplyTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(long[] a, long[] b, long[] out, int gid) {
        long x = a[gid], y = b[gid];
        out[6 * gid] = Math.multiplyHigh(x, y);
        out[6 * gid + 1] = Math.multiplyHigh(x, 0x9e3779b97f4a7c15L);
        out[6 * gid + 2] = Math.multiplyFull((int) x, (int) y);
        out[6 * gid + 3] = Math.floorDiv(x, (int) y | 1);
        out[6 * gid + 4] = Math.floorMod(x, (int) y | 1);
        out[6 * gid + 5] = Math.multiplyExact(x >> 32, (int) y);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeLongs(1), edgeLongs(24), new long[6 * RANGE]};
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
