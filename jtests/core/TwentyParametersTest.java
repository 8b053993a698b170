// Twenty parameters of every type, ordered so that sizes and alignments alternate.
package jtests.core;

import static jtests.support.Inputs.bytes;
import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class TwentyParametersTest extends ArgumentsTester {
    public static final int RANGE = 65;

    public static void run(byte b, long l, boolean yes, double d, char c, int[] ints, short s, float f,
            long[] whole, int i, double tiny, boolean no, float nan, byte[] bytes, long min, char zero,
            double[] real, float minusZero, short top, int gid) {
        whole[11 * gid] = b + gid;
        whole[11 * gid + 1] = l + gid;
        whole[11 * gid + 2] = yes ? 1 : 0;
        whole[11 * gid + 3] = c + gid;
        whole[11 * gid + 4] = s + gid;
        whole[11 * gid + 5] = i + gid;
        whole[11 * gid + 6] = no ? 1 : 0;
        whole[11 * gid + 7] = ints[gid] + bytes[gid];
        whole[11 * gid + 8] = min - gid;
        whole[11 * gid + 9] = zero;
        whole[11 * gid + 10] = top;
        real[5 * gid] = d * gid;
        real[5 * gid + 1] = f * gid;
        real[5 * gid + 2] = tiny;
        real[5 * gid + 3] = nan;
        real[5 * gid + 4] = minusZero;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {(byte) -128, 0x123456789abcdef1L, true, Math.PI, (char) 0xfffe, ints(RANGE, 1),
                (short) -32768, 0.1f, new long[11 * RANGE], Integer.MIN_VALUE, Double.MIN_VALUE, false,
                Float.NaN, bytes(RANGE, 2), Long.MIN_VALUE, (char) 0, new double[5 * RANGE], -0f,
                Short.MAX_VALUE};
    }
}
