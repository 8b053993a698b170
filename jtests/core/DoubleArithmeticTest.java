// Double ops round correctly and keep subnormals and signed zeros; nothing is reassociated.
package jtests.core;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.pairedEdgeDoubles;

import jtests.support.ArgumentsTester;

public class DoubleArithmeticTest extends ArgumentsTester {
    public static final int RANGE = 900;

    public static void run(double[] a, double[] b, double[] out, int gid) {
        double x = a[gid], y = b[gid];
        out[14 * gid] = x + y;
        out[14 * gid + 1] = x - y;
        out[14 * gid + 2] = x * y;
        out[14 * gid + 3] = x / y;
        out[14 * gid + 4] = -x;
        out[14 * gid + 5] = 0.0 - x;
        out[14 * gid + 6] = x + 0.0;
        out[14 * gid + 7] = x * 0.0;
        out[14 * gid + 8] = x - x;
        out[14 * gid + 9] = x / x;
        out[14 * gid + 10] = x / 10;
        out[14 * gid + 11] = x + y - y;
        out[14 * gid + 12] = -(x - y);
        out[14 * gid + 13] = x * 0.1 * 10;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeDoubles(RANGE), pairedEdgeDoubles(RANGE), new double[14 * RANGE]};
    }
}
