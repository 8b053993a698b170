// The Integer bit intrinsics, with zero and sign-bit inputs and any rotation distance.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class IntBitOpsTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(int[] a, int[] b, int[] out, int gid) {
        int x = a[gid], n = b[gid];
        out[12 * gid] = Integer.bitCount(x);
        out[12 * gid + 1] = Integer.numberOfLeadingZeros(x);
        out[12 * gid + 2] = Integer.numberOfTrailingZeros(x);
        out[12 * gid + 3] = Integer.highestOneBit(x);
        out[12 * gid + 4] = Integer.lowestOneBit(x);
        out[12 * gid + 5] = Integer.reverse(x);
        out[12 * gid + 6] = Integer.reverseBytes(x);
        out[12 * gid + 7] = Integer.rotateLeft(x, n);
        out[12 * gid + 8] = Integer.rotateRight(x, n);
        out[12 * gid + 9] = Integer.signum(x);
        out[12 * gid + 10] = Short.reverseBytes((short) x);
        out[12 * gid + 11] = Character.reverseBytes((char) x);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(1), edgeInts(24), new int[12 * RANGE]};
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
