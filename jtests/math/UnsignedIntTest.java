// Unsigned comparison, widening and division of int; unsigned division by zero throws.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class UnsignedIntTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(int[] a, int[] b, long[] out, int gid) {
        int x = a[gid], y = b[gid];
        out[7 * gid] = Integer.compareUnsigned(x, y);
        out[7 * gid + 1] = Integer.compare(x, y);
        out[7 * gid + 2] = Integer.toUnsignedLong(x);
        out[7 * gid + 3] = Byte.toUnsignedInt((byte) x);
        out[7 * gid + 4] = Short.toUnsignedLong((short) x);
        out[7 * gid + 5] = Integer.divideUnsigned(x, y);
        out[7 * gid + 6] = Integer.remainderUnsigned(x, y);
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
