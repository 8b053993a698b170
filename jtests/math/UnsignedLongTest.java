// Unsigned comparison and division of long, with the top bit set in either operand.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class UnsignedLongTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(long[] a, long[] b, long[] out, int gid) {
        long x = a[gid], y = b[gid] == 0 ? 10 : b[gid];
        out[4 * gid] = Long.compareUnsigned(x, y);
        out[4 * gid + 1] = Long.compare(x, y);
        out[4 * gid + 2] = Long.divideUnsigned(x, y);
        out[4 * gid + 3] = Long.remainderUnsigned(x, y);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeLongs(1), edgeLongs(24), new long[4 * RANGE]};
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
