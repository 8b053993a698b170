// Next to multiples of pi/2 the reduction cancels almost every bit and must still be accurate.
package jtests.math;

import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class TrigNearZerosTest extends ArgumentsTester {
    public static final int RANGE = 600;
    public static final int ULPS = 2;

    public static void run(double[] a, double[] out, int gid) {
        out[3 * gid] = Math.sin(a[gid]);
        out[3 * gid + 1] = Math.cos(a[gid]);
        out[3 * gid + 2] = Math.tan(a[gid]);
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
        double[] a = new double[RANGE];
        for (int i = 0; i < RANGE; i++) {
            long k = i / 3 + 1;
            double x = (k <= 100 ? k : k * k * k * k) * (Math.PI / 2);
            a[i] = x + (i % 3 - 1) * Math.ulp(x);
        }
        return new Object[] {startingWith(a, 355, 103993, 0x1.6ac5b262ca1ffp849), new double[3 * RANGE]};
    }
}
