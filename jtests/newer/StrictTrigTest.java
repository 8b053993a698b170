// StrictMath's trigonometric routines are bit-exact, for huge arguments too.
package jtests.newer;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class StrictTrigTest extends ArgumentsTester {
    public static final int RANGE = 500;
    public static final int MIN_JDK = 21;

    public static void run(double[] a, double[] out, int gid) {
        double x = a[gid], unit = x % 1;
        out[7 * gid] = StrictMath.sin(x);
        out[7 * gid + 1] = StrictMath.cos(x);
        out[7 * gid + 2] = StrictMath.tan(x);
        out[7 * gid + 3] = StrictMath.asin(unit);
        out[7 * gid + 4] = StrictMath.acos(unit);
        out[7 * gid + 5] = StrictMath.atan(x);
        out[7 * gid + 6] = StrictMath.atan2(x, gid - 250);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {startingWith(doublesIn(RANGE, -30, 30, 1), 0.0, -0.0, Double.NaN,
                                     Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE,
                                     Double.MAX_VALUE, 1e22, 1e300, Math.PI, 0x1.6ac5b262ca1ffp849),
                new double[7 * RANGE]};
    }
}
