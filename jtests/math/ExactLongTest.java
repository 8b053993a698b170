// The long *Exact routines; uncaught, the exception says "long overflow" at the caller's line.
package jtests.math;

import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeLongs;

import jtests.support.ArgumentsTester;

public class ExactLongTest extends ArgumentsTester {
    public static final int RANGE = 600;

    static long apply(int op, long x, long y) {
        switch (op) {
            case 0: return Math.addExact(x, y);
            case 1: return Math.subtractExact(x, y);
            case 2: return Math.multiplyExact(x, y);
            case 3: return Math.incrementExact(x);
            case 4: return Math.decrementExact(x);
            default: return Math.negateExact(x);
        }
    }

    public static void run(long[] a, long[] b, long[] out, boolean[] threw, int gid) {
        for (int op = 0; op < 6; op++) {
            try {
                out[6 * gid + op] = apply(op, a[gid], b[gid]);
            } catch (ArithmeticException e) {
                threw[6 * gid + op] = true;
            }
        }
        a[gid] = Math.multiplyExact(a[gid], b[gid]);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeLongs(RANGE), pairedEdgeLongs(RANGE), new long[6 * RANGE],
                new boolean[6 * RANGE]};
    }
}
