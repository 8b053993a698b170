// The lowest failing gid is reported, although it fails last and in a different way from the others.
package jtests.core;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class LowestFailureWinsTest extends ArgumentsTester {
    public static final int RANGE = 1500;

    public static void run(int[] a, int[] out, int gid) {
        out[gid] = -1;
        if (gid > 700 && gid % 2 == 0) out[gid] = a[gid];
        int h = gid;
        for (int i = 0; i < (gid == 699 ? 200 : 2); i++) h = h * 31 + a[i & 3];
        out[gid] = h;
        out[gid] += h / (gid - 699);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(4, 1), new int[RANGE]};
    }
}
