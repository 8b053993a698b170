// f2i, f2l, d2i and d2l truncate, saturate and map NaN to 0; narrower casts go through int.
package jtests.core;

import static jtests.support.Inputs.startingWith;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class FloatingToIntegerTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(float[] a, double[] b, long[] out, int gid) {
        float x = a[gid];
        double y = b[gid];
        out[11 * gid] = (int) x;
        out[11 * gid + 1] = (long) x;
        out[11 * gid + 2] = (byte) x;
        out[11 * gid + 3] = (char) x;
        out[11 * gid + 4] = (short) x;
        out[11 * gid + 5] = (int) y;
        out[11 * gid + 6] = (long) y;
        out[11 * gid + 7] = (byte) y;
        out[11 * gid + 8] = (char) y;
        out[11 * gid + 9] = (short) y;
        out[11 * gid + 10] = (int) (long) y;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {startingWith(edgeFloats(1), 0x1.fffffep30f, -0x1p31f, -0x1.000002p31f,
                                     0x1.fffffep62f, 0x1p63f, 0x1p32f, -0.99f, 300.7f),
                startingWith(edgeDoubles(1), 2147483647.5, 2147483646.9, -2147483648.9, -2147483649.0,
                        0x1.fffffffffffffp62, 0x1p63, -0x1.0000000000001p63, 0x1p64),
                new long[11 * RANGE]};
    }

    // Strides 1 and 24 pair every edge value with every other; the rest is random.
    private static float[] edgeFloats(int stride) {
        float[] edge = {0f, -0f, 1f, -1f, 0.5f, -0.5f, 1.5f, -2.5f, 3f, 0.1f, 0x1.fffffep-2f, 0x1.000002p0f,
                0x1.000002p23f, 0x1p31f, -0x1p63f, 1e30f, Float.MIN_VALUE, -0x1.8p-140f, Float.MIN_NORMAL,
                Float.MAX_VALUE, -Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY,
                Float.NaN};
        Random random = new Random(stride);
        float[] values = new float[RANGE];
        for (int i = 0; i < RANGE; i++)
            values[i] = i < 24 * 24 ? edge[i / stride % 24]
                                    : Math.scalb(random.nextFloat() - 0.5f, random.nextInt(40) - 10);
        return values;
    }

    // Strides 1 and 24 pair every edge value with every other; the rest is random.
    private static double[] edgeDoubles(int stride) {
        double[] edge = {0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, -2.5, 3, 0.1, 0x1.fffffffffffffp-2,
                0x1.0000000000001p0, 0x1.0000000000001p52, 0x1p31, -0x1p63, 1e300, Double.MIN_VALUE,
                -0x1.8p-1060, Double.MIN_NORMAL, Double.MAX_VALUE, -Double.MAX_VALUE,
                Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};
        Random random = new Random(stride);
        double[] values = new double[RANGE];
        for (int i = 0; i < RANGE; i++)
            values[i] = i < 24 * 24 ? edge[i / stride % 24]
                                    : Math.scalb(random.nextDouble() - 0.5, random.nextInt(80) - 20);
        return values;
    }
}
