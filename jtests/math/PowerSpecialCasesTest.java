// The cases of pow that the specification fixes exactly; pow(1, NaN) and pow(-1, infinity) are NaN.
package jtests.math;

import jtests.support.ArgumentsTester;

public class PowerSpecialCasesTest extends ArgumentsTester {
    public static final int RANGE = 195;

    public static void run(double[] bases, double[] exponents, double[] out, int gid) {
        double x = bases[gid % 13], y = exponents[gid / 13];
        boolean plain = x == 0 || Math.abs(x) == 1 || x - x != 0;
        out[5 * gid] = plain || y == 0 || y == 1 || y - y != 0 || x < 0 && y != (long) y ? Math.pow(x, y) : 0;
        out[5 * gid + 1] = plain || x < 0 ? Math.pow(x, 0.5) : 0;
        out[5 * gid + 2] = Math.pow(gid % 13 - 6, gid / 13);
        out[5 * gid + 3] = Math.pow(10, gid % 23);
        out[5 * gid + 4] = Math.pow(2, 5 * gid);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        double inf = Double.POSITIVE_INFINITY;
        double[] bases = {0.0, -0.0, 1, -1, inf, -inf, Double.NaN, 0.5, -0.5, 2.5, -2.5, Double.MIN_VALUE,
                -Double.MAX_VALUE};
        double[] exponents = {
                0.0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, -1.5, 0x1p53 - 1, 0x1p53, inf, -inf, Double.NaN};
        return new Object[] {bases, exponents, new double[5 * RANGE]};
    }
}
