// a * b + c rounds twice; the inputs cancel, so a fused multiply-add changes the result.
package jtests.core;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.floatsIn;

import jtests.support.ArgumentsTester;

public class NoFusedMultiplyAddTest extends ArgumentsTester {
    public static final int RANGE = 300;

    public static void run(float[] a, float[] b, float[] c, double[] x, double[] y, double[] z,
            float[] narrow, double[] wide, int gid) {
        narrow[3 * gid] = a[gid] * b[gid] + c[gid];
        narrow[3 * gid + 1] = -c[gid] - b[gid] * a[gid];
        narrow[3 * gid + 2] = a[gid] * a[gid] - b[gid] * b[gid];
        wide[3 * gid] = x[gid] * y[gid] + z[gid];
        wide[3 * gid + 1] = -z[gid] - y[gid] * x[gid];
        wide[3 * gid + 2] = x[gid] * x[gid] - y[gid] * y[gid];
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        float[] a = floatsIn(RANGE, 1, 2, 1), b = floatsIn(RANGE, 1, 2, 2), c = new float[RANGE];
        double[] x = doublesIn(RANGE, 1, 2, 3), y = doublesIn(RANGE, 1, 2, 4), z = new double[RANGE];
        for (int i = 0; i < RANGE; i++) {
            c[i] = -(a[i] * b[i]);
            z[i] = -(x[i] * y[i]);
        }
        return new Object[] {a, b, c, x, y, z, new float[3 * RANGE], new double[3 * RANGE]};
    }
}
