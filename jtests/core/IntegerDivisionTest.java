// idiv, irem, ldiv and lrem truncate toward zero, and MIN_VALUE / -1 wraps without trapping.
package jtests.core;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeInts;
import static jtests.support.EdgeValues.pairedEdgeLongs;

import jtests.support.ArgumentsTester;

public class IntegerDivisionTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, int[] b, long[] c, long[] d, int[] narrow, long[] wide, int gid) {
        if (b[gid] != 0) {
            narrow[2 * gid] = a[gid] / b[gid];
            narrow[2 * gid + 1] = a[gid] % b[gid];
        }
        if (d[gid] != 0) {
            wide[2 * gid] = c[gid] / d[gid];
            wide[2 * gid + 1] = c[gid] % d[gid];
        }
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), pairedEdgeInts(RANGE), edgeLongs(RANGE), pairedEdgeLongs(RANGE),
                new int[2 * RANGE], new long[2 * RANGE]};
    }
}
