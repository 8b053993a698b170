// IEEEremainder is exact, rounds the quotient to even and gives a zero the sign of the dividend.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class IeeeRemainderTest extends ArgumentsTester {
    public static final int RANGE = 750;

    public static void run(double[] a, double[] b, double[] out, int gid) {
        out[2 * gid] = Math.IEEEremainder(a[gid], b[gid]);
        out[2 * gid + 1] = Math.IEEEremainder(gid - 375, 4);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeDoubles(1), edgeDoubles(24), new double[2 * RANGE]};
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
