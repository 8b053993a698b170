// Math.sqrt is correctly rounded over the whole range, for double and through the float idiom.
package jtests.math;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class SquareRootTest extends ArgumentsTester {
    public static final int RANGE = 600;

    public static void run(double[] a, float[] b, double[] wide, float[] narrow, int gid) {
        wide[4 * gid] = Math.sqrt(a[gid]);
        wide[4 * gid + 1] = Math.sqrt(Math.abs(a[gid]));
        wide[4 * gid + 2] = Math.sqrt(b[gid]);
        wide[4 * gid + 3] = 1 / Math.sqrt(gid);
        narrow[2 * gid] = (float) Math.sqrt(Math.abs(b[gid]));
        narrow[2 * gid + 1] = 1f / (float) Math.sqrt(gid);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {leadDoubles(anyDoubles(RANGE, 1), 0.0, -0.0, Double.NaN,
                                     Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE,
                                     Double.MAX_VALUE, 0x1.fffffffffffffp-1, 0x1.0000000000001p0),
                leadFloats(anyFloats(RANGE, 2), -0f, Float.MIN_VALUE, Float.MAX_VALUE, 0x1.fffffep-1f),
                new double[4 * RANGE], new float[2 * RANGE]};
    }

    private static float[] anyFloats(int n, long seed) {
        Random random = new Random(seed);
        float[] values = new float[n];
        for (int i = 0; i < n; i++) values[i] = Float.intBitsToFloat(random.nextInt());
        return values;
    }

    private static double[] anyDoubles(int n, long seed) {
        Random random = new Random(seed);
        double[] values = new double[n];
        for (int i = 0; i < n; i++) values[i] = Double.longBitsToDouble(random.nextLong());
        return values;
    }

    // Overwrites the start of values with hand-picked ones.
    private static float[] leadFloats(float[] values, float... picked) {
        System.arraycopy(picked, 0, values, 0, picked.length);
        return values;
    }

    // Overwrites the start of values with hand-picked ones.
    private static double[] leadDoubles(double[] values, double... picked) {
        System.arraycopy(picked, 0, values, 0, picked.length);
        return values;
    }
}
