// (float) Math.f(x) stays within one float ulp, which hardware approximations do not.
package jtests.math;

import static jtests.support.Inputs.floatsIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class FloatTranscendentalsTest extends ArgumentsTester {
    public static final int RANGE = 500;
    public static final int ULPS = 1;

    public static void run(float[] a, float[] out, int gid) {
        float x = a[gid];
        out[8 * gid] = (float) Math.sin(x);
        out[8 * gid + 1] = (float) Math.cos(x * 1e6f);
        out[8 * gid + 2] = (float) Math.tan(x);
        out[8 * gid + 3] = (float) Math.exp(x);
        out[8 * gid + 4] = (float) Math.log(x * x);
        out[8 * gid + 5] = (float) Math.pow(Math.abs(x), 17.3f);
        out[8 * gid + 6] = (float) Math.atan2(x, 3f);
        out[8 * gid + 7] = (float) Math.tanh(x / 64);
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
                startingWith(floatsIn(RANGE, -100, 88, 1), (float) Math.PI, (float) (Math.PI / 2),
                        1.0000001f),
                new float[8 * RANGE]};
    }
}
