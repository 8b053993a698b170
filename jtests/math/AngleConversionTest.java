// toRadians and toDegrees give the same bits as the JDK's own Java code.
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;

import jtests.support.ArgumentsTester;

public class AngleConversionTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(double[] a, double[] out, int gid) {
        out[4 * gid] = Math.toRadians(a[gid]);
        out[4 * gid + 1] = Math.toDegrees(a[gid]);
        out[4 * gid + 2] = Math.toRadians(gid);
        out[4 * gid + 3] = Math.toDegrees(Math.PI / (gid + 1));
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeDoubles(RANGE), new double[4 * RANGE]};
    }
}
