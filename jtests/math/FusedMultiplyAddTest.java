// Math.fma rounds once, with no intermediate overflow and no detour through double for float.
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeFloats;
import static jtests.support.EdgeValues.pairedEdgeDoubles;
import static jtests.support.EdgeValues.pairedEdgeFloats;

import jtests.support.ArgumentsTester;

public class FusedMultiplyAddTest extends ArgumentsTester {
    public static final int RANGE = 800;

    public static void run(
            float[] a, float[] b, double[] c, double[] d, float[] narrow, double[] wide, int gid) {
        float x = a[gid], y = b[gid];
        double p = c[gid], q = d[gid];
        narrow[4 * gid] = Math.fma(x, y, -(x * y));
        narrow[4 * gid + 1] = Math.fma(x, y, -x);
        narrow[4 * gid + 2] = Math.fma(x, y, -0f);
        narrow[4 * gid + 3] = Math.fma(0x1.001p0f, 0x1.001p0f, (gid - 400) * 0x1p-80f);
        wide[4 * gid] = Math.fma(p, q, -(p * q));
        wide[4 * gid + 1] = Math.fma(p, q, -p);
        wide[4 * gid + 2] = Math.fma(p, q, -0.0);
        wide[4 * gid + 3] = Math.fma(p, 0.1, q);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeFloats(RANGE), pairedEdgeFloats(RANGE), edgeDoubles(RANGE),
                pairedEdgeDoubles(RANGE), new float[4 * RANGE], new double[4 * RANGE]};
    }
}
