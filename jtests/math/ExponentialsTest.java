// exp from subnormal results to overflow, and expm1 where exp(x) - 1 would cancel.
package jtests.math;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class ExponentialsTest extends ArgumentsTester {
    public static final int RANGE = 800;
    public static final int ULPS = 2;

    public static void run(double[] a, double[] out, int gid) {
        double x = a[gid];
        out[5 * gid] = Math.exp(x);
        out[5 * gid + 1] = Math.exp(x / 256);
        out[5 * gid + 2] = Math.expm1(x);
        out[5 * gid + 3] = Math.expm1(x / 512);
        out[5 * gid + 4] = Math.expm1(x * 1e-12);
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
        return new Object[] {startingWith(doublesIn(RANGE, -740, 715, 1), 709.78, 709.79, -708.4, -744, -800,
                                     1, -1, 0.34657359027997264, -38, 1e-290),
                new double[5 * RANGE]};
    }
}
