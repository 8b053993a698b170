// iadd, isub, imul, ineg, iand, ior and ixor wrap around; overflow defeats algebraic shortcuts.
package jtests.core;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class IntArithmeticTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, int[] b, int[] out, int gid) {
        int x = a[gid], y = b[gid];
        out[13 * gid] = x + y;
        out[13 * gid + 1] = x - y;
        out[13 * gid + 2] = x * y;
        out[13 * gid + 3] = -x;
        out[13 * gid + 4] = x & y;
        out[13 * gid + 5] = x | y;
        out[13 * gid + 6] = x ^ y;
        out[13 * gid + 7] = ~x;
        out[13 * gid + 8] = x * 2 / 2;
        out[13 * gid + 9] = x + 1 > x ? 1 : 0;
        out[13 * gid + 10] = x - y < 0 ? 1 : 0;
        out[13 * gid + 11] = x * Integer.MIN_VALUE;
        out[13 * gid + 12] = x * -7 + y;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(1), edgeInts(24), new int[13 * RANGE]};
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
