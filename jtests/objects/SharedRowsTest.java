// One array is two rows of a matrix and an argument of its own; all three are the same object.
package jtests.objects;

import static jtests.support.Inputs.longs;

import jtests.support.ArgumentsTester;

public class SharedRowsTest extends ArgumentsTester {
    public static final int RANGE = 80;

    public static void run(long[][] rows, long[] flat, long[][] empty, int[] out, int gid) {
        rows[0][gid] += 1;
        rows[2][gid] *= 3;
        flat[gid] ^= rows[1][gid];
        rows[1][gid] = rows[0][gid] - 1;
        out[3 * gid] = rows[0] == rows[2] ? 1 : 0;
        out[3 * gid + 1] = rows[gid % 3] == flat ? 1 : 0;
        out[3 * gid + 2] = empty.length;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        long[] shared = longs(RANGE, 1);
        return new Object[] {
                new long[][] {shared, longs(RANGE, 2), shared}, shared, new long[0][], new int[3 * RANGE]};
    }
}
