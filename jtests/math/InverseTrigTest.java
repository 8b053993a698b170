// asin, acos and atan, including arguments next to 0 and 1 and the ends of atan's intervals.
package jtests.math;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class InverseTrigTest extends ArgumentsTester {
    public static final int RANGE = 700;
    public static final int ULPS = 2;

    public static void run(double[] a, double[] out, int gid) {
        double x = a[gid];
        out[4 * gid] = Math.asin(x);
        out[4 * gid + 1] = Math.acos(x);
        out[4 * gid + 2] = Math.atan(x);
        out[4 * gid + 3] = Math.atan(1 / x);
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
        return new Object[] {startingWith(doublesIn(RANGE, -1, 1, 1), 1, -1, Math.nextDown(1.0),
                                     Math.nextUp(-1.0), 0.5, -0.5, 0.975, 0.4375, 0.6875, 1e-9, -1e-200),
                new double[4 * RANGE]};
    }
}
