// ulp, getExponent, nextUp and nextDown at zeros, subnormals, binade edges and infinities.
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeFloats;

import jtests.support.ArgumentsTester;

public class UlpAndExponentTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(float[] a, double[] b, float[] narrow, double[] wide, int[] exponents, int gid) {
        narrow[3 * gid] = Math.ulp(a[gid]);
        narrow[3 * gid + 1] = Math.nextUp(a[gid]);
        narrow[3 * gid + 2] = Math.nextDown(a[gid]);
        wide[3 * gid] = Math.ulp(b[gid]);
        wide[3 * gid + 1] = Math.nextUp(b[gid]);
        wide[3 * gid + 2] = Math.nextDown(b[gid]);
        exponents[2 * gid] = Math.getExponent(a[gid]);
        exponents[2 * gid + 1] = Math.getExponent(b[gid]);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeFloats(RANGE), edgeDoubles(RANGE), new float[3 * RANGE],
                new double[3 * RANGE], new int[2 * RANGE]};
    }
}
