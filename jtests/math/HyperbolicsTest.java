// sinh, cosh and tanh for tiny, moderate and nearly overflowing arguments.
package jtests.math;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class HyperbolicsTest extends ArgumentsTester {
    public static final int RANGE = 600;
    public static final int ULPS = 5;

    public static void run(double[] a, double[] out, int gid) {
        double x = a[gid] / (1L << gid % 4 * 5);
        out[5 * gid] = Math.sinh(x);
        out[5 * gid + 1] = Math.cosh(x);
        out[5 * gid + 2] = Math.tanh(x);
        out[5 * gid + 3] = Math.sinh(a[gid]);
        out[5 * gid + 4] = Math.cosh(a[gid]);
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
        return new Object[] {
                startingWith(doublesIn(RANGE, -700, 700, 1), 710.4, -710.4, 711, -711, 22, 1e-9, -1e-290),
                new double[5 * RANGE]};
    }
}
