// Results that the specification fixes exactly: zeros keep their sign, domain errors are NaN.
package jtests.math;

import jtests.support.ArgumentsTester;

public class SpecialArgumentsTest extends ArgumentsTester {
    public static final int RANGE = 64;

    public static void run(double[] specials, double[] out, int gid) {
        double x = specials[gid % 5], zero = specials[gid % 2], bounded = specials[gid % 3],
               outside = 1.5 + gid, ten = 1;
        for (int i = 0; i < gid % 23; i++) ten *= 10;
        out[22 * gid] = Math.sin(x);
        out[22 * gid + 1] = Math.cos(x);
        out[22 * gid + 2] = Math.tan(x);
        out[22 * gid + 3] = Math.asin(x);
        out[22 * gid + 4] = Math.atan(bounded);
        out[22 * gid + 5] = Math.exp(x);
        out[22 * gid + 6] = Math.expm1(x);
        out[22 * gid + 7] = Math.log(x);
        out[22 * gid + 8] = Math.log10(x);
        out[22 * gid + 9] = Math.log1p(x);
        out[22 * gid + 10] = Math.sinh(x);
        out[22 * gid + 11] = Math.cosh(x);
        out[22 * gid + 12] = Math.tanh(x);
        out[22 * gid + 13] = Math.cbrt(x);
        out[22 * gid + 14] = Math.hypot(x, specials[gid / 5 % 5]);
        out[22 * gid + 15] = Math.atan2(zero, outside);
        out[22 * gid + 16] = Math.asin(outside);
        out[22 * gid + 17] = Math.acos(-outside);
        out[22 * gid + 18] = Math.log(-outside);
        out[22 * gid + 19] = Math.log1p(-outside);
        out[22 * gid + 20] = Math.log1p(zero - 1);
        out[22 * gid + 21] = Math.log10(ten);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {
                new double[] {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY},
                new double[22 * RANGE]};
    }
}
