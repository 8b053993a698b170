// (x & m) == 0 ? a : b for every operand and result width, as a select and as a branch.
package jtests.core;

import java.util.Random;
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
        return new Object[] {edgeInts(1), edgeInts(24), edgeLongs(1), edgeLongs(24), new long[7 * RANGE],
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
}
