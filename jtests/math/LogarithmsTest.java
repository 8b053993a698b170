// log, log10 and log1p over the whole range, for subnormals and next to 1.
package jtests.math;

import static jtests.support.Inputs.anyDoubles;
import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class LogarithmsTest extends ArgumentsTester {
    public static final int RANGE = 800;
    public static final int ULPS = 2;

    public static void run(double[] a, double[] b, double[] out, int gid) {
        double x = Math.abs(a[gid]), small = b[gid] / (1L << gid % 56);
        out[6 * gid] = Math.log(x);
        out[6 * gid + 1] = Math.log10(x);
        out[6 * gid + 2] = Math.log1p(x);
        out[6 * gid + 3] = Math.log(1 + small);
        out[6 * gid + 4] = Math.log10(1 + small);
        out[6 * gid + 5] = Math.log1p(small);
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
        return new Object[] {startingWith(anyDoubles(RANGE, 1), Double.MIN_VALUE, 1e-310, Double.MIN_NORMAL,
                                     Double.MAX_VALUE, 2, Math.E),
                doublesIn(RANGE, -1, 1, 2), new double[6 * RANGE]};
    }
}
