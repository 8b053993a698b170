// Division by powers of two, odd constants, -1 and MIN_VALUE survives strength reduction.
package jtests.core;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class DivisionByConstantsTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(int[] a, long[] b, int[] narrow, long[] wide, int gid) {
        int x = a[gid];
        long y = b[gid];
        narrow[11 * gid] = x / 2;
        narrow[11 * gid + 1] = x % 2;
        narrow[11 * gid + 2] = x / -8;
        narrow[11 * gid + 3] = x % -8;
        narrow[11 * gid + 4] = x / 7;
        narrow[11 * gid + 5] = x % 10;
        narrow[11 * gid + 6] = x / -1;
        narrow[11 * gid + 7] = x % -1;
        narrow[11 * gid + 8] = x / Integer.MIN_VALUE;
        narrow[11 * gid + 9] = x % Integer.MIN_VALUE;
        narrow[11 * gid + 10] = x / Integer.MAX_VALUE;
        wide[10 * gid] = y / 4;
        wide[10 * gid + 1] = y % 4;
        wide[10 * gid + 2] = y / 7;
        wide[10 * gid + 3] = y % 1000000007;
        wide[10 * gid + 4] = y / -1;
        wide[10 * gid + 5] = y % -1;
        wide[10 * gid + 6] = y / (1L << 32);
        wide[10 * gid + 7] = y % (1L << 32);
        wide[10 * gid + 8] = y / Long.MIN_VALUE;
        wide[10 * gid + 9] = y % Long.MIN_VALUE;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(1), edgeLongs(1), new int[11 * RANGE], new long[10 * RANGE]};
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
