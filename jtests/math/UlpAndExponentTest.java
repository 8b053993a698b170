// ulp, getExponent, nextUp and nextDown at zeros, subnormals, binade edges and infinities.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class UlpAndExponentTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(float[] a, double[] b, float[] narrow, double[] wide, int[] exponents, int gid) {
        narrow[3 * gid] = Math.ulp(a[gid]);
        narrow[3 * gid + 1] = Math.nextUp(a[gid]);
        narrow[3 * gid + 2] = Math.nextDown(a[gid]);
        wide[3 * gid] = Math.ulp(b[gid]);
        wide[3 * gid + 1] = Math.nextUp(b[gid]);
        wide[3 * gid + 2] = Math.nextDown(b[gid]);
        exponents[2 * gid] = Math.getExponent(a[gid]);
        exponents[2 * gid + 1] = Math.getExponent(b[gid]);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeFloats(1), edgeDoubles(1), new float[3 * RANGE], new double[3 * RANGE],
                new int[2 * RANGE]};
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
