// StrictMath's exponential, logarithmic, power and hyperbolic routines are bit-exact.
package jtests.newer;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class StrictExpLogTest extends ArgumentsTester {
    public static final int RANGE = 500;
    public static final int MIN_JDK = 21;

    public static void run(double[] a, double[] out, int gid) {
        double x = a[gid], positive = Math.abs(x);
        out[11 * gid] = StrictMath.exp(x);
        out[11 * gid + 1] = StrictMath.expm1(x);
        out[11 * gid + 2] = StrictMath.log(positive);
        out[11 * gid + 3] = StrictMath.log10(positive);
        out[11 * gid + 4] = StrictMath.log1p(x);
        out[11 * gid + 5] = StrictMath.pow(positive, gid * 0.37 - 90);
        out[11 * gid + 6] = StrictMath.cbrt(x);
        out[11 * gid + 7] = StrictMath.hypot(x, gid);
        out[11 * gid + 8] = StrictMath.sinh(x);
        out[11 * gid + 9] = StrictMath.cosh(x);
        out[11 * gid + 10] = StrictMath.tanh(x / 8);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {
                startingWith(doublesIn(RANGE, -30, 30, 1), 0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY,
                        Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE, 1, 709.7, -744, 1e-10),
                new double[11 * RANGE]};
    }
}
