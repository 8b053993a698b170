// Two-sided range tests, strict and not: merging them into one unsigned compare must keep the lower bound.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportInteriorOnlyTest extends ArgumentsTester {
    public static final int RANGE = 96;

    public static void run(int[] window, int limit, int[] verdict, int gid) {
        int p = gid - 20;
        int bits = 0;
        if (p > 0 && p < window.length) bits |= 1;
        if (p >= 0 && p < window.length) bits |= 2;
        if (!(p > 0 && p <= window.length)) bits |= 4;
        if (p < 1 || p >= window.length - 1) bits |= 8;
        if (p >= 0 && p < limit) bits |= 16;
        if (gid > 0 && gid < verdict.length) bits |= 32;
        verdict[gid] = bits;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new int[50], -3, new int[RANGE]};
    }
}
