// Every if_icmp, if and lcmp condition is signed and right at the extremes.
package jtests.core;

import java.util.Random;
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
        return new Object[] {edgeInts(1), edgeInts(24), edgeLongs(1), edgeLongs(24), new boolean[22 * RANGE]};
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
