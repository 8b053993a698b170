// f2i, f2l, d2i and d2l truncate, saturate and map NaN to 0; narrower casts go through int.
package jtests.core;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.edgeFloats;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class FloatingToIntegerTest extends ArgumentsTester {
    public static final int RANGE = 700;

    public static void run(float[] a, double[] b, long[] out, int gid) {
        float x = a[gid];
        double y = b[gid];
        out[11 * gid] = (int) x;
        out[11 * gid + 1] = (long) x;
        out[11 * gid + 2] = (byte) x;
        out[11 * gid + 3] = (char) x;
        out[11 * gid + 4] = (short) x;
        out[11 * gid + 5] = (int) y;
        out[11 * gid + 6] = (long) y;
        out[11 * gid + 7] = (byte) y;
        out[11 * gid + 8] = (char) y;
        out[11 * gid + 9] = (short) y;
        out[11 * gid + 10] = (int) (long) y;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {startingWith(edgeFloats(RANGE), 0x1.fffffep30f, -0x1p31f, -0x1.000002p31f,
                                     0x1.fffffep62f, 0x1p63f, 0x1p32f, -0.99f, 300.7f),
                startingWith(edgeDoubles(RANGE), 2147483647.5, 2147483646.9, -2147483648.9, -2147483649.0,
                        0x1.fffffffffffffp62, 0x1p63, -0x1.0000000000001p63, 0x1p64),
                new long[11 * RANGE]};
    }
}
