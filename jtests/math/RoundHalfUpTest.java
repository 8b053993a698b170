// Math.round takes ties upward and saturates; it is not floor(x + 0.5) in floating point.
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeFloats;

import jtests.support.ArgumentsTester;

public class RoundHalfUpTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(float[] a, double[] b, long[] out, int gid) {
        out[6 * gid] = Math.round(a[gid]);
        out[6 * gid + 1] = Math.round(-a[gid]);
        out[6 * gid + 2] = Math.round(b[gid]);
        out[6 * gid + 3] = Math.round(-b[gid]);
        out[6 * gid + 4] = Math.round((gid - 350) * 0.25f);
        out[6 * gid + 5] = Math.round((gid - 350) * 0.25);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeFloats(RANGE), edgeDoubles(RANGE), new long[6 * RANGE]};
    }
}
