// sin, cos and tan up to MAX_VALUE need an exact argument reduction.
package jtests.math;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class TrigHugeArgumentsTest extends ArgumentsTester {
    public static final int RANGE = 400;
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
        double[] a = doublesIn(RANGE, -2, 2, 1);
        for (int i = 0; i < RANGE; i++) a[i] = Math.scalb(a[i], i < 100 ? i : i * 5 / 2);
        return new Object[] {
                startingWith(a, 1e22, -1e22, 1e300, Double.MAX_VALUE, 0x1p31, 0x1p63, 1e15, 1647100),
                new double[3 * RANGE]};
    }
}
