// sin and cos over a few periods, and for tiny arguments.
package jtests.math;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class SinCosTest extends ArgumentsTester {
    public static final int RANGE = 1000;
    public static final int ULPS = 2;

    public static void run(double[] a, double[] out, int gid) {
        out[2 * gid] = Math.sin(a[gid]);
        out[2 * gid + 1] = Math.cos(a[gid]);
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
        return new Object[] {startingWith(doublesIn(RANGE, -20, 20, 1), 1e-300, -1e-9, 0x1p-27, 0x1p-26, 1e-4,
                                     0.3, 0.78125, Math.PI / 4, -3 * Math.PI / 4),
                new double[2 * RANGE]};
    }
}
