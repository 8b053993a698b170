// dup, dup2, dup_x2, dup2_x2, pop and pop2 (objects/FieldWidths has the _x1 forms), evaluated left to right.
package jtests.core;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.ints;
import static jtests.support.Inputs.longs;

import jtests.support.ArgumentsTester;

public class StackShufflesTest extends ArgumentsTester {
    public static final int RANGE = 97;

    public static void run(int[] a, long[] b, double[] c, long[] out, int gid) {
        int i = gid, j;
        long k;
        int x = a[gid]++ + (a[gid] *= 3) - --a[gid];
        long y = b[gid]-- ^ (b[gid] <<= 3);
        double z = c[gid] += c[gid]++;
        j = i = i++ + ++i;
        k = y = y + j;
        twice(x);
        twice(y);
        out[7 * gid] = x;
        out[7 * gid + 1] = y;
        out[7 * gid + 2] = (long) z;
        out[7 * gid + 3] = i;
        out[7 * gid + 4] = j;
        out[7 * gid + 5] = k;
        out[7 * gid + 6] = (x = 5) + x * (x = 7) + x;
    }

    static int twice(int v) {
        return 2 * v;
    }

    static long twice(long v) {
        return 2 * v;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {
                ints(RANGE, 1), longs(RANGE, 2), doublesIn(RANGE, -1e6, 1e6, 3), new long[7 * RANGE]};
    }
}
