// multiplyHigh and multiplyFull, and the (long, int) forms of floorDiv, floorMod and multiplyExact.
package jtests.math;

import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeLongs;

import jtests.support.ArgumentsTester;

public class WideMultiplyTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(long[] a, long[] b, long[] out, int gid) {
        long x = a[gid], y = b[gid];
        out[6 * gid] = Math.multiplyHigh(x, y);
        out[6 * gid + 1] = Math.multiplyHigh(x, 0x9e3779b97f4a7c15L);
        out[6 * gid + 2] = Math.multiplyFull((int) x, (int) y);
        out[6 * gid + 3] = Math.floorDiv(x, (int) y | 1);
        out[6 * gid + 4] = Math.floorMod(x, (int) y | 1);
        out[6 * gid + 5] = Math.multiplyExact(x >> 32, (int) y);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeLongs(RANGE), pairedEdgeLongs(RANGE), new long[6 * RANGE]};
    }
}
