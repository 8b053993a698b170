// floorDiv and floorMod for every sign combination; a zero divisor throws from inside the JDK.
package jtests.math;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeInts;
import static jtests.support.EdgeValues.pairedEdgeLongs;

import jtests.support.ArgumentsTester;

public class FloorDivModTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, int[] b, long[] c, long[] d, long[] out, int gid) {
        out[6 * gid] = Math.floorMod(a[gid], 8);
        out[6 * gid + 1] = Math.floorDiv(c[gid], -10L);
        out[6 * gid + 2] = Math.floorDiv(a[gid], b[gid]);
        out[6 * gid + 3] = Math.floorMod(a[gid], b[gid]);
        out[6 * gid + 4] = Math.floorDiv(c[gid], d[gid]);
        out[6 * gid + 5] = Math.floorMod(c[gid], d[gid]);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), pairedEdgeInts(RANGE), edgeLongs(RANGE), pairedEdgeLongs(RANGE),
                new long[6 * RANGE]};
    }
}
