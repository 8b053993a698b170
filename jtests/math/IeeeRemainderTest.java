// IEEEremainder is exact, rounds the quotient to even and gives a zero the sign of the dividend.
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.pairedEdgeDoubles;

import jtests.support.ArgumentsTester;

public class IeeeRemainderTest extends ArgumentsTester {
    public static final int RANGE = 750;

    public static void run(double[] a, double[] b, double[] out, int gid) {
        out[2 * gid] = Math.IEEEremainder(a[gid], b[gid]);
        out[2 * gid + 1] = Math.IEEEremainder(gid - 375, 4);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeDoubles(RANGE), pairedEdgeDoubles(RANGE), new double[2 * RANGE]};
    }
}
