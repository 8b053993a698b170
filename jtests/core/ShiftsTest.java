// Shift counts, variable or constant, are masked to 5 bits for int and 6 bits for long.
package jtests.core;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeInts;

import jtests.support.ArgumentsTester;

public class ShiftsTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, long[] b, int[] counts, int[] narrow, long[] wide, int gid) {
        int x = a[gid], n = counts[gid];
        long y = b[gid];
        narrow[11 * gid] = x << n;
        narrow[11 * gid + 1] = x >> n;
        narrow[11 * gid + 2] = x >>> n;
        narrow[11 * gid + 3] = x << 32;
        narrow[11 * gid + 4] = x >> 33;
        narrow[11 * gid + 5] = x >>> -1;
        narrow[11 * gid + 6] = x << 20 << 20;
        narrow[11 * gid + 7] = x >> 20 >> 20;
        narrow[11 * gid + 8] = x << 24 >> 24;
        narrow[11 * gid + 9] = x << n | x >>> 32 - n;
        narrow[11 * gid + 10] = x << y;
        wide[11 * gid] = y << n;
        wide[11 * gid + 1] = y >> n;
        wide[11 * gid + 2] = y >>> n;
        wide[11 * gid + 3] = y << 64;
        wide[11 * gid + 4] = y >> 32;
        wide[11 * gid + 5] = y >>> -1;
        wide[11 * gid + 6] = y >>> 40 >>> 40;
        wide[11 * gid + 7] = y << n | y >>> -n;
        wide[11 * gid + 8] = 1 << n;
        wide[11 * gid + 9] = 1L << n;
        wide[11 * gid + 10] = x >>> n;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), edgeLongs(RANGE), pairedEdgeInts(RANGE), new int[11 * RANGE],
                new long[11 * RANGE]};
    }
}
