// ladd, lsub, lmul, lneg and the long logic ops carry across the 32-bit halves.
package jtests.core;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class LongArithmeticTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(long[] a, long[] b, long[] out, int gid) {
        long x = a[gid], y = b[gid];
        out[14 * gid] = x + y;
        out[14 * gid + 1] = x - y;
        out[14 * gid + 2] = x * y;
        out[14 * gid + 3] = -x;
        out[14 * gid + 4] = x & y;
        out[14 * gid + 5] = x | y;
        out[14 * gid + 6] = x ^ y;
        out[14 * gid + 7] = ~x;
        out[14 * gid + 8] = x & 0xffffffffL;
        out[14 * gid + 9] = x | 0x80000000;
        out[14 * gid + 10] = x + 0x80000000L;
        out[14 * gid + 11] = (long) (int) x * (int) y;
        out[14 * gid + 12] = (int) x * (int) y;
        out[14 * gid + 13] = x * 0x100000001L;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeLongs(1), edgeLongs(24), new long[14 * RANGE]};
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
