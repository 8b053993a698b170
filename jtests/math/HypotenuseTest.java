// hypot neither overflows nor underflows on the way to its result.
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.pairedEdgeDoubles;

import jtests.support.ArgumentsTester;

public class HypotenuseTest extends ArgumentsTester {
    public static final int RANGE = 800;
    public static final int ULPS = 3;

    public static void run(double[] a, double[] b, double[] out, int gid) {
        double x = a[gid] / 2, y = b[gid] / 2;
        out[3 * gid] = Math.hypot(x, y);
        out[3 * gid + 1] = Math.hypot(gid * 1e200, 3e202);
        out[3 * gid + 2] = Math.hypot(gid * 1e-200, -3e-198);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    @Override
    protected int ulpsDelta() {
        return strictMathEnabled() ? 0 : ULPS;
    }

    public static Object[] args() {
        return new Object[] {edgeDoubles(RANGE), pairedEdgeDoubles(RANGE), new double[3 * RANGE]};
    }
}
