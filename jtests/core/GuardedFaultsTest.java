// Divisions and loads that would fault are never hoisted above their guard or out of an empty loop.
package jtests.core;

import static jtests.support.Inputs.intsIn;

import jtests.support.ArgumentsTester;

public class GuardedFaultsTest extends ArgumentsTester {
    public static final int RANGE = 190;

    public static void run(int[] a, int[] none, int[] empty, int zero, int[] out, int gid) {
        int x = a[gid], sum = 0;
        for (int i = 0; i < zero; i++) sum += x / zero + none[0] + empty[gid];
        for (int i = 0; i < empty.length; i++) sum += none.length;
        for (int i = 0; i < 3; i++) {
            if (x != 0) sum += 1000 % x;
        }
        out[6 * gid] = sum;
        out[6 * gid + 1] = x == 0 ? -1 : 100 / x;
        out[6 * gid + 2] = none == null ? -2 : none[gid];
        out[6 * gid + 3] = x >= 0 && x < a.length ? a[x] : -3;
        out[6 * gid + 4] = gid + 1 < a.length ? a[gid + 1] : -4;
        out[6 * gid + 5] = x > 1 << 20 ? a[x << 10] : empty.length;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(RANGE, -3, 4, 1), null, new int[0], 0, new int[6 * RANGE]};
    }
}
