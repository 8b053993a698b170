// Routines added up to JDK 21: ceilDiv, ceilMod, clamp, unsignedMultiplyHigh and the exact divisions.
package jtests.newer;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeInts;
import static jtests.support.EdgeValues.pairedEdgeLongs;

import jtests.support.ArgumentsTester;

public class RecentRoutinesTest extends ArgumentsTester {
    public static final int RANGE = 650;
    public static final int MIN_JDK = 21;

    public static void run(
            int[] a, int[] b, long[] c, long[] d, double[] e, long[] out, double[] real, int gid) {
        int x = a[gid], y = b[gid] == 0 ? 5 : b[gid];
        long p = c[gid], q = d[gid] == 0 ? 5 : d[gid];
        real[2 * gid] = Math.clamp(e[gid], 0.0, 2.0);
        real[2 * gid + 1] = Math.clamp((float) e[gid], -1f, -0f);
        out[11 * gid] = Math.ceilDiv(x, y);
        out[11 * gid + 1] = Math.ceilMod(x, y);
        out[11 * gid + 2] = Math.ceilDiv(p, q);
        out[11 * gid + 3] = Math.ceilMod(p, q);
        out[11 * gid + 4] = Math.clamp(p, -100, Integer.MAX_VALUE);
        out[11 * gid + 5] = Math.clamp(p, -1L << 40, 7L);
        out[11 * gid + 6] = Math.unsignedMultiplyHigh(p, q);
        out[11 * gid + 7] = Math.divideExact(x, y);
        out[11 * gid + 8] = Math.floorDivExact(p, q);
        out[11 * gid + 9] = Math.ceilDivExact(p, q);
        out[11 * gid + 10] = Math.absExact(gid < 100 ? y : x);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), pairedEdgeInts(RANGE), edgeLongs(RANGE), pairedEdgeLongs(RANGE),
                edgeDoubles(RANGE), new long[11 * RANGE], new double[2 * RANGE]};
    }
}
