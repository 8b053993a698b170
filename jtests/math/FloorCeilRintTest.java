// floor, ceil and rint: ties to even, negative-zero results and values near 2^52.
package jtests.math;

import static jtests.support.Inputs.startingWith;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class FloorCeilRintTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(double[] a, double[] out, int gid) {
        double half = (gid - 350) * 0.25;
        out[6 * gid] = Math.floor(a[gid]);
        out[6 * gid + 1] = Math.ceil(a[gid]);
        out[6 * gid + 2] = Math.rint(a[gid]);
        out[6 * gid + 3] = Math.floor(half);
        out[6 * gid + 4] = Math.ceil(half);
        out[6 * gid + 5] = Math.rint(half);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {startingWith(edgeDoubles(1), 0x1p52 - 0.5, 0x1p52 - 1.5, -0x1p52 + 0.5,
                                     0x1p51 + 0.5, -0.9, 0x1.0000000000001p-1),
                new double[6 * RANGE]};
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
