// Boxes keep their values, -128..127 are shared, equals minds the type, and unboxing null throws.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class BoxingTest extends ArgumentsTester {
    public static final int RANGE = 300;

    public static void run(double[] in, long[] out, int gid) {
        int v = gid - 150;
        Integer a = v, b = v;
        Long wide = (long) v << 30;
        Character c = (char) gid;
        Double d = in[gid % 4], e = in[gid / 4 % 4];
        Boolean odd = gid % 2 == 1;
        Number[] numbers = {a, wide, d, (byte) v, (short) (v * 999), v / 4f};
        out[8 * gid] = v < -128 || v > 127 || a == b ? 1 : 0;
        out[8 * gid + 1] = a.equals(b) ? 1 : 0;
        out[8 * gid + 2] = a.equals((long) v) ? 1 : 0;
        out[8 * gid + 3] = ++a + wide + c;
        out[8 * gid + 4] = d.equals(e) ? 1 : 0;
        out[8 * gid + 5] = odd == Boolean.TRUE ? 1 : 0;
        out[8 * gid + 6] = numbers[gid % 6].intValue();
        out[8 * gid + 7] = numbers[gid % 6].hashCode();
        Integer missing = gid == 222 ? null : b;
        out[8 * gid] += missing;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new double[] {0.0, -0.0, Double.NaN, 1e10}, new long[8 * RANGE]};
    }
}
