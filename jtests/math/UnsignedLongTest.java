// Unsigned comparison and division of long, with the top bit set in either operand.
package jtests.math;

import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeLongs;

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
        return new Object[] {edgeLongs(RANGE), pairedEdgeLongs(RANGE), new long[4 * RANGE]};
    }
}
