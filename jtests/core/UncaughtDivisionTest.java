// Division by zero throws from a callee's line, even when the quotient is unused.
package jtests.core;

import static jtests.support.Inputs.intsIn;
import static jtests.support.Inputs.longs;

import jtests.support.ArgumentsTester;

public class UncaughtDivisionTest extends ArgumentsTester {
    public static final int RANGE = 200;

    public static void run(int[] a, long[] b, int[] stage, int gid) {
        stage[gid] = 1;
        int unused = 7 / a[gid];
        stage[gid] = 2;
        remainder(gid, b[gid]);
        stage[gid] = 3;
    }

    static long remainder(long x, long y) {
        return x % y;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] a = intsIn(RANGE, 1, 9, 1);
        long[] b = longs(RANGE, 2);
        a[101] = a[199] = 0;
        b[3] = 1L << 32;
        b[100] = b[150] = 0;
        return new Object[] {a, b, new int[RANGE]};
    }
}
