// Double ops round correctly and keep subnormals and signed zeros; nothing is reassociated.
package jtests.core;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class DoubleArithmeticTest extends ArgumentsTester {
    public static final int RANGE = 900;

    public static void run(double[] a, double[] b, double[] out, int gid) {
        double x = a[gid], y = b[gid];
        out[14 * gid] = x + y;
        out[14 * gid + 1] = x - y;
        out[14 * gid + 2] = x * y;
        out[14 * gid + 3] = x / y;
        out[14 * gid + 4] = -x;
        out[14 * gid + 5] = 0.0 - x;
        out[14 * gid + 6] = x + 0.0;
        out[14 * gid + 7] = x * 0.0;
        out[14 * gid + 8] = x - x;
        out[14 * gid + 9] = x / x;
        out[14 * gid + 10] = x / 10;
        out[14 * gid + 11] = x + y - y;
        out[14 * gid + 12] = -(x - y);
        out[14 * gid + 13] = x * 0.1 * 10;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeDoubles(1), edgeDoubles(24), new double[14 * RANGE]};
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
