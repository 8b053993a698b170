// Chains of three or four short-circuit float tests that pick a helper's return value.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportWithinSlackTest extends ArgumentsTester {
    public static final int RANGE = 216;

    static int grade(float dx, float dy, float dz, float slack) {
        if (Math.abs(dx) <= slack && Math.abs(dy) <= slack && Math.abs(dz) <= slack) return 2;
        return dx > slack || (dy > slack && (dz > slack || dz < -slack)) ? 1 : 0;
    }

    public static void run(float[] errors, float slack, byte[] grades, int gid) {
        grades[gid] = (byte) grade(errors[gid % 6], errors[gid / 6 % 6], errors[gid / 36], slack);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new float[] {-2f, -0.125f, -0f, 0.1f, 3f, Float.NaN}, 0.125f, new byte[RANGE]};
    }
}
