// cbrt over the whole range, for negative and subnormal arguments.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class CubeRootTest extends ArgumentsTester {
    public static final int RANGE = 500;
    public static final int ULPS = 2;

    public static void run(double[] a, double[] out, int gid) {
        out[2 * gid] = Math.cbrt(a[gid]);
        out[2 * gid + 1] = Math.cbrt(gid - 250);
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
        return new Object[] {leadDoubles(anyDoubles(RANGE, 1), Double.MIN_VALUE, -1e-310, Double.MAX_VALUE),
                new double[2 * RANGE]};
    }

    private static double[] anyDoubles(int n, long seed) {
        Random random = new Random(seed);
        double[] values = new double[n];
        for (int i = 0; i < n; i++) values[i] = Double.longBitsToDouble(random.nextLong());
        return values;
    }

    // Overwrites the start of values with hand-picked ones.
    private static double[] leadDoubles(double[] values, double... picked) {
        System.arraycopy(picked, 0, values, 0, picked.length);
        return values;
    }
}
