// frem and drem are exact, even for huge quotients, and take the sign of the dividend.
package jtests.core;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeFloats;
import static jtests.support.EdgeValues.pairedEdgeDoubles;
import static jtests.support.EdgeValues.pairedEdgeFloats;

import jtests.support.ArgumentsTester;

public class FloatingRemainderTest extends ArgumentsTester {
    public static final int RANGE = 750;

    public static void run(
            float[] a, float[] b, double[] c, double[] d, float[] narrow, double[] wide, int gid) {
        narrow[2 * gid] = a[gid] % b[gid];
        narrow[2 * gid + 1] = a[gid] % 1f;
        wide[2 * gid] = c[gid] % d[gid];
        wide[2 * gid + 1] = c[gid] % 360.0;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeFloats(RANGE), pairedEdgeFloats(RANGE), edgeDoubles(RANGE),
                pairedEdgeDoubles(RANGE), new float[2 * RANGE], new double[2 * RANGE]};
    }
}
