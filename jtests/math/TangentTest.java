// tan over a few periods, next to its poles and for tiny arguments.
package jtests.math;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class TangentTest extends ArgumentsTester {
    public static final int RANGE = 700;
    public static final int ULPS = 2;

    public static void run(double[] a, double[] out, int gid) {
        out[gid] = Math.tan(a[gid]);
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
        return new Object[] {startingWith(doublesIn(RANGE, -10, 10, 1), 1e-300, -1e-9, 0.6744, Math.PI / 4,
                                     Math.PI / 2, -Math.PI / 2, Math.nextUp(Math.PI / 2), 1.5707),
                new double[RANGE]};
    }
}
