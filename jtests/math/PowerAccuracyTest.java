// pow stays accurate where exp(y * log(x)) does not: large results, bases next to 1, negative bases.
package jtests.math;

import static jtests.support.Inputs.doublesIn;

import jtests.support.ArgumentsTester;

public class PowerAccuracyTest extends ArgumentsTester {
    public static final int RANGE = 600;
    public static final int ULPS = 2;

    public static void run(double[] a, double[] b, double[] out, int gid) {
        double x = a[gid], y = b[gid];
        out[7 * gid] = Math.pow(x, y);
        out[7 * gid + 1] = Math.pow(x, 150 * y);
        out[7 * gid + 2] = Math.pow(1 + x * 1e-12, y * 1e13);
        out[7 * gid + 3] = Math.pow(-x, gid % 41 - 20);
        out[7 * gid + 4] = Math.pow(x, 0.5);
        out[7 * gid + 5] = Math.pow(x, 3);
        out[7 * gid + 6] = Math.pow(2, -1040 + 30 * y);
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
                doublesIn(RANGE, 0.01, 50, 1), doublesIn(RANGE, -1, 1, 2), new double[7 * RANGE]};
    }
}
