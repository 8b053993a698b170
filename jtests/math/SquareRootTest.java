// Math.sqrt is correctly rounded over the whole range, for double and through the float idiom.
package jtests.math;

import static jtests.support.Inputs.anyDoubles;
import static jtests.support.Inputs.anyFloats;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class SquareRootTest extends ArgumentsTester {
    public static final int RANGE = 600;

    public static void run(double[] a, float[] b, double[] wide, float[] narrow, int gid) {
        wide[4 * gid] = Math.sqrt(a[gid]);
        wide[4 * gid + 1] = Math.sqrt(Math.abs(a[gid]));
        wide[4 * gid + 2] = Math.sqrt(b[gid]);
        wide[4 * gid + 3] = 1 / Math.sqrt(gid);
        narrow[2 * gid] = (float) Math.sqrt(Math.abs(b[gid]));
        narrow[2 * gid + 1] = 1f / (float) Math.sqrt(gid);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {startingWith(anyDoubles(RANGE, 1), 0.0, -0.0, Double.NaN,
                                     Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE,
                                     Double.MAX_VALUE, 0x1.fffffffffffffp-1, 0x1.0000000000001p0),
                startingWith(anyFloats(RANGE, 2), -0f, Float.MIN_VALUE, Float.MAX_VALUE, 0x1.fffffep-1f),
                new double[4 * RANGE], new float[2 * RANGE]};
    }
}
