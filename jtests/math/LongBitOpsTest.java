// The Long bit intrinsics, with bits on either side of the 32-bit boundary.
package jtests.math;

import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeInts;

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
        return new Object[] {edgeLongs(RANGE), pairedEdgeInts(RANGE), new long[11 * RANGE]};
    }
}
