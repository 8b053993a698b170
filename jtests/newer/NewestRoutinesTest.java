// Routines added in JDK 25: powExact, unsignedPowExact and unsignedMultiplyExact.
package jtests.newer;

import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeLongs;

import jtests.support.ArgumentsTester;
import jtests.support.EdgeValues;

public class NewestRoutinesTest extends ArgumentsTester {
    public static final int RANGE = 600;
    public static final int MIN_JDK = 25;

    static long apply(int op, long x, long y, int n) {
        switch (op) {
            case 0: return Math.powExact((int) x, n);
            case 1: return Math.powExact(x, n);
            case 2: return Math.unsignedPowExact((int) x, n);
            case 3: return Math.unsignedPowExact(x, n);
            case 4: return Math.unsignedMultiplyExact((int) x, (int) y);
            default: return Math.unsignedMultiplyExact(x, y);
        }
    }

    public static void run(long[] a, long[] b, long[] out, int gid) {
        for (int op = 0; op < 6; op++) {
            try {
                out[6 * gid + op] = apply(op, a[gid], b[gid], gid / EdgeValues.COUNT - 1);
            } catch (ArithmeticException e) {
                out[6 * gid + op] = -12345;
            }
        }
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeLongs(RANGE), pairedEdgeLongs(RANGE), new long[6 * RANGE]};
    }
}
