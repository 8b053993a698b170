// scalb rounds once into the subnormals and copes with huge exponents.
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeFloats;

import jtests.support.ArgumentsTester;
import jtests.support.EdgeValues;

public class ScaleByPowerOfTwoTest extends ArgumentsTester {
    public static final int RANGE = 720;

    public static void run(float[] a, double[] b, int[] powers, float[] narrow, double[] wide, int gid) {
        int n = powers[gid / EdgeValues.COUNT % powers.length];
        narrow[gid] = Math.scalb(a[gid], n);
        wide[gid] = Math.scalb(b[gid], n);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeFloats(RANGE), edgeDoubles(RANGE),
                new int[] {0, 1, -1, 127, 128, -126, -149, -150, 277, -278, 512, -512, 1023, 1024, -1022,
                        -1074, -1075, 2098, -2099, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE, -140, -1060},
                new float[RANGE], new double[RANGE]};
    }
}
