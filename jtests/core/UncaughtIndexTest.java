// An index of -1, length or an extreme throws; earlier stores stay and the lowest gid is reported.
package jtests.core;

import static jtests.support.Inputs.intsIn;
import static jtests.support.Inputs.longs;

import jtests.support.ArgumentsTester;

public class UncaughtIndexTest extends ArgumentsTester {
    public static final int RANGE = 300;

    public static void run(long[] table, int[] indices, long[] out, int gid) {
        out[2 * gid] = gid + 1;
        out[2 * gid + 1] = table[indices[gid]];
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] indices = intsIn(RANGE, 0, 10, 1);
        indices[77] = -1;
        indices[78] = 10;
        indices[130] = Integer.MIN_VALUE;
        indices[200] = 1 << 29;
        indices[299] = Integer.MAX_VALUE;
        return new Object[] {longs(10, 2), indices, new long[2 * RANGE]};
    }
}
