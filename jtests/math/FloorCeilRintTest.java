// floor, ceil and rint: ties to even, negative-zero results and values near 2^52.
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.Inputs.startingWith;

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
        return new Object[] {startingWith(edgeDoubles(RANGE), 0x1p52 - 0.5, 0x1p52 - 1.5, -0x1p52 + 0.5,
                                     0x1p51 + 0.5, -0.9, 0x1.0000000000001p-1),
                new double[6 * RANGE]};
    }
}
