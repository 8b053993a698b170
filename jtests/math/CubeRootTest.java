// cbrt over the whole range, for negative and subnormal arguments.
package jtests.math;

import static jtests.support.Inputs.anyDoubles;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class CubeRootTest extends ArgumentsTester {
    public static final int RANGE = 500;
    public static final int ULPS = 2;

    public static void run(double[] a, double[] out, int gid) {
        out[2 * gid] = Math.cbrt(a[gid]);
        out[2 * gid + 1] = Math.cbrt(gid - 250);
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
        return new Object[] {startingWith(anyDoubles(RANGE, 1), Double.MIN_VALUE, -1e-310, Double.MAX_VALUE),
                new double[2 * RANGE]};
    }
}
