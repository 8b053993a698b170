// nextAfter and copySign on every pair of edge values (a NaN's sign is left out as unspecified).
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeFloats;
import static jtests.support.EdgeValues.pairedEdgeDoubles;

import jtests.support.ArgumentsTester;

public class NextAfterCopySignTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(float[] a, double[] b, double[] toward, float[] narrow, double[] wide, int gid) {
        double t = toward[gid], sign = t != t ? 1 : t;
        narrow[2 * gid] = Math.nextAfter(a[gid], t);
        narrow[2 * gid + 1] = Math.copySign(a[gid], (float) sign);
        wide[2 * gid] = Math.nextAfter(b[gid], t);
        wide[2 * gid + 1] = Math.copySign(b[gid], sign);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeFloats(RANGE), edgeDoubles(RANGE), pairedEdgeDoubles(RANGE),
                new float[2 * RANGE], new double[2 * RANGE]};
    }
}
