// atan2 in every quadrant, on the axes, at infinities and for extreme ratios.
package jtests.math;

import static jtests.support.EdgeValues.edgeDoubles;
import static jtests.support.EdgeValues.pairedEdgeDoubles;

import jtests.support.ArgumentsTester;

public class ArcTangent2Test extends ArgumentsTester {
    public static final int RANGE = 900;
    public static final int ULPS = 4;

    public static void run(double[] y, double[] x, double[] out, int gid) {
        out[gid] = Math.atan2(y[gid], x[gid]);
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
        return new Object[] {edgeDoubles(RANGE), pairedEdgeDoubles(RANGE), new double[RANGE]};
    }
}
