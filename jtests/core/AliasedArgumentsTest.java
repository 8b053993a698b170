// One array passed twice is one array: stores through one name are seen through the other.
package jtests.core;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class AliasedArgumentsTest extends ArgumentsTester {
    public static final int RANGE = 100;

    public static void run(int[] a, int[] b, int[] c, int[] out, int gid) {
        int before = a[gid];
        b[gid] = before + 1;
        int after = a[gid];
        c[gid] = 5;
        for (int i = 0; i < 4; i++) a[gid] += b[gid];
        out[5 * gid] = before;
        out[5 * gid + 1] = after;
        out[5 * gid + 2] = b[gid];
        out[5 * gid + 3] = a == b ? 1 : 0;
        out[5 * gid + 4] = a != c ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] shared = ints(RANGE, 1);
        return new Object[] {shared, shared, shared.clone(), new int[5 * RANGE]};
    }
}
