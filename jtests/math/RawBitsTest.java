// Raw-bits conversions keep quiet-NaN payloads; floatToIntBits and compare collapse them.
package jtests.math;

import static jtests.support.EdgeValues.edgeInts;
import static jtests.support.EdgeValues.edgeLongs;
import static jtests.support.EdgeValues.pairedEdgeDoubles;
import static jtests.support.EdgeValues.pairedEdgeFloats;

import jtests.support.ArgumentsTester;

public class RawBitsTest extends ArgumentsTester {
    public static final int RANGE = 650;

    public static void run(int[] a, long[] b, float[] c, double[] d, long[] whole, double[] real, int gid) {
        float f = Float.intBitsToFloat(a[gid]);
        double g = Double.longBitsToDouble(b[gid]);
        whole[9 * gid] = Float.floatToIntBits(f);
        whole[9 * gid + 1] = Double.doubleToLongBits(g);
        whole[9 * gid + 2] = Float.floatToRawIntBits(Float.intBitsToFloat(a[gid] | 1 << 22));
        whole[9 * gid + 3] = Double.doubleToRawLongBits(Double.longBitsToDouble(b[gid] | 1L << 51));
        whole[9 * gid + 4] = Float.floatToRawIntBits(c[gid]);
        whole[9 * gid + 5] = Double.doubleToRawLongBits(d[gid]);
        whole[9 * gid + 6] = Float.compare(f, c[gid]);
        whole[9 * gid + 7] = Double.compare(g, d[gid]);
        whole[9 * gid + 8] = (Float.isNaN(f) ? 1 : 0) + (Float.isFinite(c[gid]) ? 2 : 0)
                + (Double.isInfinite(d[gid]) ? 4 : 0);
        real[2 * gid] = f;
        real[2 * gid + 1] = g;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeInts(RANGE), edgeLongs(RANGE), pairedEdgeFloats(RANGE),
                pairedEdgeDoubles(RANGE), new long[9 * RANGE], new double[2 * RANGE]};
    }
}
