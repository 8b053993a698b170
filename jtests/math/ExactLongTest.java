// The long *Exact routines; uncaught, the exception says "long overflow" at the caller's line.
package jtests.math;

import java.util.Random;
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
        return new Object[] {edgeLongs(1), edgeLongs(24), new long[6 * RANGE], new boolean[6 * RANGE]};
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
