// boolean arrays hold 0 or 1; && and || skip the side effects that & and | perform.
package jtests.core;

import static jtests.support.Inputs.booleans;

import jtests.support.ArgumentsTester;

public class BooleanLogicTest extends ArgumentsTester {
    public static final int RANGE = 131;

    public static void run(boolean[] a, boolean[] b, boolean[] c, boolean[] out, int[] trace, int gid) {
        boolean x = a[gid], y = b[gid], z = c[gid];
        out[6 * gid] = x ^ y;
        out[6 * gid + 1] = !x;
        out[6 * gid + 2] = x == z;
        out[6 * gid + 3] = note(trace, gid, 1, x) && note(trace, gid, 2, y) || note(trace, gid, 3, z);
        out[6 * gid + 4] = note(trace, gid, 4, x) & note(trace, gid, 5, y);
        out[6 * gid + 5] = (x ? y : !z) || note(trace, gid, 6, z);
        c[gid] ^= x | y;
    }

    static boolean note(int[] trace, int gid, int step, boolean value) {
        trace[gid] = trace[gid] * 8 + step;
        return value;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {booleans(RANGE, 1), booleans(RANGE, 2), booleans(RANGE, 3),
                new boolean[6 * RANGE], new int[RANGE]};
    }
}
