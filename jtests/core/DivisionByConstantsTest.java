// Division by powers of two, odd constants, -1 and MIN_VALUE survives strength reduction.
package jtests.core;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.edgeLongs;

import jtests.support.ArgumentsTester;

public class DivisionByConstantsTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(int[] a, long[] b, int[] narrow, long[] wide, int gid) {
        int x = a[gid];
        long y = b[gid];
        narrow[11 * gid] = x / 2;
        narrow[11 * gid + 1] = x % 2;
        narrow[11 * gid + 2] = x / -8;
        narrow[11 * gid + 3] = x % -8;
        narrow[11 * gid + 4] = x / 7;
        narrow[11 * gid + 5] = x % 10;
        narrow[11 * gid + 6] = x / -1;
        narrow[11 * gid + 7] = x % -1;
        narrow[11 * gid + 8] = x / Integer.MIN_VALUE;
        narrow[11 * gid + 9] = x % Integer.MIN_VALUE;
        narrow[11 * gid + 10] = x / Integer.MAX_VALUE;
        wide[10 * gid] = y / 4;
        wide[10 * gid + 1] = y % 4;
        wide[10 * gid + 2] = y / 7;
        wide[10 * gid + 3] = y % 1000000007;
        wide[10 * gid + 4] = y / -1;
        wide[10 * gid + 5] = y % -1;
        wide[10 * gid + 6] = y / (1L << 32);
        wide[10 * gid + 7] = y % (1L << 32);
        wide[10 * gid + 8] = y / Long.MIN_VALUE;
        wide[10 * gid + 9] = y % Long.MIN_VALUE;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), edgeLongs(RANGE), new int[11 * RANGE], new long[10 * RANGE]};
    }
}
