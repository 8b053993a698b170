// toRadians and toDegrees give the same bits as the JDK's own Java code.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class AngleConversionTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(double[] a, double[] out, int gid) {
        out[4 * gid] = Math.toRadians(a[gid]);
        out[4 * gid + 1] = Math.toDegrees(a[gid]);
        out[4 * gid + 2] = Math.toRadians(gid);
        out[4 * gid + 3] = Math.toDegrees(Math.PI / (gid + 1));
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeDoubles(1), new double[4 * RANGE]};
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
