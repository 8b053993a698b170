// The smallest kernel: two loads, an add and a store; elements past RANGE stay untouched.
package jtests.core;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class VectorAddTest extends ArgumentsTester {
    public static final int RANGE = 100;

    public static void run(int[] a, int[] b, int[] out, int gid) {
        out[gid] = a[gid] + b[gid];
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(128, 1), ints(128, 2), ints(128, 3)};
    }
}
