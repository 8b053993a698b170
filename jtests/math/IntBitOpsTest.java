// The Integer bit intrinsics, with zero and sign-bit inputs and any rotation distance.
package jtests.math;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.pairedEdgeInts;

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
        return new Object[] {edgeInts(RANGE), pairedEdgeInts(RANGE), new int[12 * RANGE]};
    }
}
