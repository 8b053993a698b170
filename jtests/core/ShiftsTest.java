// Shift counts, variable or constant, are masked to 5 bits for int and 6 bits for long.
package jtests.core;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class ShiftsTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, long[] b, int[] counts, int[] narrow, long[] wide, int gid) {
        int x = a[gid], n = counts[gid];
        long y = b[gid];
        narrow[11 * gid] = x << n;
        narrow[11 * gid + 1] = x >> n;
        narrow[11 * gid + 2] = x >>> n;
        narrow[11 * gid + 3] = x << 32;
        narrow[11 * gid + 4] = x >> 33;
        narrow[11 * gid + 5] = x >>> -1;
        narrow[11 * gid + 6] = x << 20 << 20;
        narrow[11 * gid + 7] = x >> 20 >> 20;
        narrow[11 * gid + 8] = x << 24 >> 24;
        narrow[11 * gid + 9] = x << n | x >>> 32 - n;
        narrow[11 * gid + 10] = x << y;
        wide[11 * gid] = y << n;
        wide[11 * gid + 1] = y >> n;
        wide[11 * gid + 2] = y >>> n;
        wide[11 * gid + 3] = y << 64;
        wide[11 * gid + 4] = y >> 32;
        wide[11 * gid + 5] = y >>> -1;
        wide[11 * gid + 6] = y >>> 40 >>> 40;
        wide[11 * gid + 7] = y << n | y >>> -n;
        wide[11 * gid + 8] = 1 << n;
        wide[11 * gid + 9] = 1L << n;
        wide[11 * gid + 10] = x >>> n;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {
                edgeInts(1), edgeLongs(1), edgeInts(24), new int[11 * RANGE], new long[11 * RANGE]};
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
