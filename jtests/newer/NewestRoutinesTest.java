// Routines added in JDK 25: powExact, unsignedPowExact and unsignedMultiplyExact.
package jtests.newer;

import java.util.Random;
import jtests.support.ArgumentsTester;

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
                out[6 * gid + op] = apply(op, a[gid], b[gid], gid / 24 - 1);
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
        return new Object[] {edgeLongs(1), edgeLongs(24), new long[6 * RANGE]};
    }

    // Strides 1 and 24 pair every edge value with every other; the rest is random.
    private static long[] edgeLongs(int stride) {
        long[] edge = {0, 1, -1, 2, -2, 3, -7, 63, 64, -65, 0x7fffffffL, 0x80000000L, -0x80000000L,
                -0x80000001L, 0xffffffffL, 1L << 32, (1L << 32) + 1, -(1L << 32), (1L << 53) + 1, 3037000500L,
                0x5555555555555555L, Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1};
        Random random = new Random(stride);
        long[] values = new long[RANGE];
        for (int i = 0; i < RANGE; i++)
            values[i] = i < 24 * 24 ? edge[i / stride % 24] : random.nextLong() >> random.nextInt(64);
        return values;
    }
}
