// Float ops round correctly and keep subnormals and signed zeros; identities like x + 0 do not hold.
package jtests.core;

import static jtests.support.EdgeValues.edgeFloats;
import static jtests.support.EdgeValues.pairedEdgeFloats;

import jtests.support.ArgumentsTester;

public class FloatArithmeticTest extends ArgumentsTester {
    public static final int RANGE = 900;

    public static void run(float[] a, float[] b, float[] out, int gid) {
        float x = a[gid], y = b[gid];
        out[14 * gid] = x + y;
        out[14 * gid + 1] = x - y;
        out[14 * gid + 2] = x * y;
        out[14 * gid + 3] = x / y;
        out[14 * gid + 4] = -x;
        out[14 * gid + 5] = 0f - x;
        out[14 * gid + 6] = x + 0f;
        out[14 * gid + 7] = x * 0f;
        out[14 * gid + 8] = x - x;
        out[14 * gid + 9] = x / x;
        out[14 * gid + 10] = x / 3f;
        out[14 * gid + 11] = x + y - y;
        out[14 * gid + 12] = x * 0.5f * 2f;
        out[14 * gid + 13] = x + 1e8f + 1f;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {edgeFloats(RANGE), pairedEdgeFloats(RANGE), new float[14 * RANGE]};
    }
}
