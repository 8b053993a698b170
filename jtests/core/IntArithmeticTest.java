// iadd, isub, imul, ineg, iand, ior and ixor wrap around; overflow defeats algebraic shortcuts.
package jtests.core;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.pairedEdgeInts;

import jtests.support.ArgumentsTester;

public class IntArithmeticTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, int[] b, int[] out, int gid) {
        int x = a[gid], y = b[gid];
        out[13 * gid] = x + y;
        out[13 * gid + 1] = x - y;
        out[13 * gid + 2] = x * y;
        out[13 * gid + 3] = -x;
        out[13 * gid + 4] = x & y;
        out[13 * gid + 5] = x | y;
        out[13 * gid + 6] = x ^ y;
        out[13 * gid + 7] = ~x;
        out[13 * gid + 8] = x * 2 / 2;
        out[13 * gid + 9] = x + 1 > x ? 1 : 0;
        out[13 * gid + 10] = x - y < 0 ? 1 : 0;
        out[13 * gid + 11] = x * Integer.MIN_VALUE;
        out[13 * gid + 12] = x * -7 + y;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), pairedEdgeInts(RANGE), new int[13 * RANGE]};
    }
}
