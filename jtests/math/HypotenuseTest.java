// hypot neither overflows nor underflows on the way to its result.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class HypotenuseTest extends ArgumentsTester {
    public static final int RANGE = 800;
    public static final int ULPS = 3;

    public static void run(double[] a, double[] b, double[] out, int gid) {
        double x = a[gid] / 2, y = b[gid] / 2;
        out[3 * gid] = Math.hypot(x, y);
        out[3 * gid + 1] = Math.hypot(gid * 1e200, 3e202);
        out[3 * gid + 2] = Math.hypot(gid * 1e-200, -3e-198);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    @Override
    protected int ulpsDelta() {
        return strictMathEnabled() ? 0 : ULPS;
    }

    public static Object[] args() {
        return new Object[] {edgeDoubles(1), edgeDoubles(24), new double[3 * RANGE]};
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
