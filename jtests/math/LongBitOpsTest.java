// The Long bit intrinsics, with bits on either side of the 32-bit boundary.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class LongBitOpsTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(long[] a, int[] b, long[] out, int gid) {
        long x = a[gid];
        int n = b[gid];
        out[11 * gid] = Long.bitCount(x);
        out[11 * gid + 1] = Long.numberOfLeadingZeros(x);
        out[11 * gid + 2] = Long.numberOfTrailingZeros(x);
        out[11 * gid + 3] = Long.highestOneBit(x);
        out[11 * gid + 4] = Long.lowestOneBit(x);
        out[11 * gid + 5] = Long.reverse(x);
        out[11 * gid + 6] = Long.reverseBytes(x);
        out[11 * gid + 7] = Long.rotateLeft(x, n);
        out[11 * gid + 8] = Long.rotateRight(x, n);
        out[11 * gid + 9] = Long.signum(x);
        out[11 * gid + 10] = Long.hashCode(x);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeLongs(1), edgeInts(24), new long[11 * RANGE]};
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
