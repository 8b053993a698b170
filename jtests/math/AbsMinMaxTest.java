// Math.abs, min, max and signum for all four types: MIN_VALUE, NaN and signed zeros.
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeFloats;
import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.pairedEdgeDoubles;
import static jtests.support.EdgeValues.pairedEdgeFloats;
import static jtests.support.EdgeValues.pairedEdgeLongs;

import jtests.support.ArgumentsTester;

public class AbsMinMaxTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, long[] b, float[] c, float[] d, double[] e, double[] f, long[] whole,
            float[] narrow, double[] wide, int gid) {
        whole[6 * gid] = Math.abs(a[gid]);
        whole[6 * gid + 1] = Math.abs(b[gid]);
        whole[6 * gid + 2] = Math.min(a[gid], (int) b[gid]);
        whole[6 * gid + 3] = Math.max(a[gid], (int) b[gid]);
        whole[6 * gid + 4] = Math.min(a[gid], b[gid]);
        whole[6 * gid + 5] = Math.max(a[gid], b[gid]);
        narrow[4 * gid] = Math.abs(c[gid]);
        narrow[4 * gid + 1] = Math.min(c[gid], d[gid]);
        narrow[4 * gid + 2] = Math.max(c[gid], d[gid]);
        narrow[4 * gid + 3] = Math.signum(c[gid]);
        wide[4 * gid] = Math.abs(e[gid]);
        wide[4 * gid + 1] = Math.min(e[gid], f[gid]);
        wide[4 * gid + 2] = Math.max(e[gid], f[gid]);
        wide[4 * gid + 3] = Math.signum(e[gid]);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), pairedEdgeLongs(RANGE), edgeFloats(RANGE),
                pairedEdgeFloats(RANGE), edgeDoubles(RANGE), pairedEdgeDoubles(RANGE), new long[6 * RANGE],
                new float[4 * RANGE], new double[4 * RANGE]};
    }
}
