// The int *Exact routines throw exactly when the true result does not fit.
package jtests.math;

import java.util.Random;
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
        return new Object[] {edgeInts(1), edgeInts(24), new long[7 * RANGE]};
    }

    // Strides 1 and 24 pair every edge value with every other; the rest is random.
    private static int[] edgeInts(int stride) {
        int[] edge = {0, 1, -1, 2, -2, 3, -7, 31, 32, 33, 63, 64, -33, 127, 128, -129, 255, 32768, 65535,
                16777217, 0x55555555, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
        Random random = new Random(stride);
        int[] values = new int[RANGE];
        for (int i = 0; i < RANGE; i++)
            values[i] = i < 24 * 24 ? edge[i / stride % 24] : random.nextInt() >> random.nextInt(32);
        return values;
    }
}
