// Escape counts in float depend on every rounding; trip counts diverge widely.
package jtests.core;

import jtests.support.ArgumentsTester;

public class MandelbrotTest extends ArgumentsTester {
    public static final int RANGE = 1200;

    public static void run(int width, float step, int limit, short[] counts, int gid) {
        float cr = -2f + gid % width * step, ci = -1.05f + gid / width * step, x = 0, y = 0;
        int n = 0;
        while (n < limit && x * x + y * y <= 4f) {
            float t = x * x - y * y + cr;
            y = 2f * x * y + ci;
            x = t;
            n++;
        }
        counts[gid] = (short) n;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {40, 0.07f, 100, new short[RANGE]};
    }
}
