// Unsigned comparison, widening and division of int; unsigned division by zero throws.
package jtests.math;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.pairedEdgeInts;

import jtests.support.ArgumentsTester;

public class UnsignedIntTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(int[] a, int[] b, long[] out, int gid) {
        int x = a[gid], y = b[gid];
        out[7 * gid] = Integer.compareUnsigned(x, y);
        out[7 * gid + 1] = Integer.compare(x, y);
        out[7 * gid + 2] = Integer.toUnsignedLong(x);
        out[7 * gid + 3] = Byte.toUnsignedInt((byte) x);
        out[7 * gid + 4] = Short.toUnsignedLong((short) x);
        out[7 * gid + 5] = Integer.divideUnsigned(x, y);
        out[7 * gid + 6] = Integer.remainderUnsigned(x, y);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), pairedEdgeInts(RANGE), new long[7 * RANGE]};
    }
}
