// ladd, lsub, lmul, lneg and the long logic ops carry across the 32-bit halves.
package jtests.core;

import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeLongs;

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
        return new Object[] {edgeLongs(RANGE), pairedEdgeLongs(RANGE), new long[14 * RANGE]};
    }
}
