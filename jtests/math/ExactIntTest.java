// The int *Exact routines throw exactly when the true result does not fit.
package jtests.math;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.pairedEdgeInts;

import jtests.support.ArgumentsTester;

public class ExactIntTest extends ArgumentsTester {
    public static final int RANGE = 600;

    static int apply(int op, int x, int y) {
        switch (op) {
            case 0: return Math.addExact(x, y);
            case 1: return Math.subtractExact(x, y);
            case 2: return Math.multiplyExact(x, y);
            case 3: return Math.incrementExact(x);
            case 4: return Math.decrementExact(x);
            case 5: return Math.negateExact(x);
            default: return Math.toIntExact((long) x + y);
        }
    }

    public static void run(int[] a, int[] b, long[] out, int gid) {
        for (int op = 0; op < 7; op++) {
            try {
                out[7 * gid + op] = apply(op, a[gid], b[gid]);
            } catch (ArithmeticException e) {
                out[7 * gid + op] = Long.MIN_VALUE;
            }
        }
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), pairedEdgeInts(RANGE), new long[7 * RANGE]};
    }
}
