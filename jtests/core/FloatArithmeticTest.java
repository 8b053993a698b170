// Float ops round correctly and keep subnormals and signed zeros; identities like x + 0 do not hold.
package jtests.core;

import java.util.Random;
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
        return new Object[] {edgeFloats(1), edgeFloats(24), new float[14 * RANGE]};
    }

    // Strides 1 and 24 pair every edge value with every other; the rest is random.
    private static float[] edgeFloats(int stride) {
        float[] edge = {0f, -0f, 1f, -1f, 0.5f, -0.5f, 1.5f, -2.5f, 3f, 0.1f, 0x1.fffffep-2f, 0x1.000002p0f,
                0x1.000002p23f, 0x1p31f, -0x1p63f, 1e30f, Float.MIN_VALUE, -0x1.8p-140f, Float.MIN_NORMAL,
                Float.MAX_VALUE, -Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY,
                Float.NaN};
        Random random = new Random(stride);
        float[] values = new float[RANGE];
        for (int i = 0; i < RANGE; i++)
            values[i] = i < 24 * 24 ? edge[i / stride % 24]
                                    : Math.scalb(random.nextFloat() - 0.5f, random.nextInt(40) - 10);
        return values;
    }
}
