// finally runs on fall-through, break, continue, return and throw, and can replace the outcome.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class FinallyPathsTest extends ArgumentsTester {
    public static final int RANGE = 96;

    public static void run(int[] trace, int[] out, int gid) {
        out[gid] = loop(trace, gid) + 100 * overriding(gid % 3);
    }

    static int loop(int[] trace, int gid) {
        int r = 1;
        for (int i = 0; i < 2; i++) {
            int path = (i == 0 ? gid : gid / 6) % 6;
            try {
                try {
                    if (path == 1) continue;
                    if (path == 2) break;
                    if (path == 3) return r;
                    if (path >= 4) r += 1 / (path / 6);
                    r += 2;
                } finally {
                    trace[gid] = trace[gid] * 10 + 1;
                    r *= 3;
                    if (path == 5) throw new IllegalStateException("from finally");
                }
            } catch (ArithmeticException e) {
                trace[gid] = trace[gid] * 10 + 2;
            } finally {
                trace[gid] = trace[gid] * 10 + 3;
            }
        }
        return r;
    }

    @SuppressWarnings("finally")
    static int overriding(int divisor) {
        try {
            return 8 / divisor;
        } finally {
            if (divisor < 2) return 7;
        }
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new int[RANGE], new int[RANGE]};
    }
}
