// NaN, infinite, negative-zero, subnormal and extreme constants reach the device unchanged.
package jtests.core;

import jtests.support.ArgumentsTester;

public class SpecialConstantsTest extends ArgumentsTester {
    public static final int RANGE = 64;

    public static void run(float[] narrow, double[] wide, long[] whole, int gid) {
        float f = gid - 1;
        double d = gid - 1;
        narrow[16 * gid] = Float.NaN;
        narrow[16 * gid + 1] = Float.POSITIVE_INFINITY;
        narrow[16 * gid + 2] = Float.NEGATIVE_INFINITY;
        narrow[16 * gid + 3] = -0f;
        narrow[16 * gid + 4] = 0f;
        narrow[16 * gid + 5] = 2f;
        narrow[16 * gid + 6] = Float.MIN_VALUE;
        narrow[16 * gid + 7] = Float.MIN_NORMAL;
        narrow[16 * gid + 8] = Float.MAX_VALUE;
        narrow[16 * gid + 9] = 1.0000001f;
        narrow[16 * gid + 10] = 1e-10f;
        narrow[16 * gid + 11] = f * -0f;
        narrow[16 * gid + 12] = f * 0f;
        narrow[16 * gid + 13] = f * Float.MIN_VALUE;
        narrow[16 * gid + 14] = f * Float.NEGATIVE_INFINITY;
        narrow[16 * gid + 15] = gid % 2 == 0 ? 0f : -0f;
        wide[16 * gid] = Double.NaN;
        wide[16 * gid + 1] = Double.POSITIVE_INFINITY;
        wide[16 * gid + 2] = Double.NEGATIVE_INFINITY;
        wide[16 * gid + 3] = -0.0;
        wide[16 * gid + 4] = 0.0;
        wide[16 * gid + 5] = 1.0;
        wide[16 * gid + 6] = Double.MIN_VALUE;
        wide[16 * gid + 7] = Double.MIN_NORMAL;
        wide[16 * gid + 8] = Double.MAX_VALUE;
        wide[16 * gid + 9] = 0.30000000000000004;
        wide[16 * gid + 10] = 1e23;
        wide[16 * gid + 11] = 0.1f;
        wide[16 * gid + 12] = d * -0.0;
        wide[16 * gid + 13] = d * 0.0;
        wide[16 * gid + 14] = d * Double.MIN_VALUE;
        wide[16 * gid + 15] = gid % 2 == 0 ? 0.0 : -0.0;
        whole[9 * gid] = Long.MIN_VALUE;
        whole[9 * gid + 1] = Long.MAX_VALUE;
        whole[9 * gid + 2] = 0xffffffffL;
        whole[9 * gid + 3] = 0x80000000L;
        whole[9 * gid + 4] = Integer.MIN_VALUE;
        whole[9 * gid + 5] = gid + -128;
        whole[9 * gid + 6] = gid + -32768;
        whole[9 * gid + 7] = gid * 32768;
        whole[9 * gid + 8] = gid - 1L;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new float[16 * RANGE], new double[16 * RANGE], new long[9 * RANGE]};
    }
}
