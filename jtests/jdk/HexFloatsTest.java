// Floats and doubles in hexadecimal, at the edges of their range too.
package jtests.jdk;

import jtests.support.ArgumentsTester;

public class HexFloatsTest extends ArgumentsTester {
    public static void run(double[] values, int[] out, int gid) {
        out[gid] = (Double.toHexString(values[gid]) + Float.toHexString((float) values[gid])).hashCode();
    }

    @Override
    public void runTest() {
        double[] values = {
            0.0, -0.0, 1, -2.5, 0.1, 1e300, Double.MIN_VALUE, -Double.MIN_NORMAL, Double.MIN_NORMAL / 3,
            Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
            Float.MIN_VALUE, Float.MIN_NORMAL, Float.MIN_NORMAL / 3,
        };
        check(values.length, new Object[] {values, new int[values.length]});
    }
}
