// A loop that runs off either end of its array keeps the iterations it had finished.
package jtests.core;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class BoundsFailMidLoopTest extends ArgumentsTester {
    public static final int RANGE = 90;

    public static void run(int[] source, int[] up, int[] down, int gid) {
        for (int i = 0; i < 8; i++) up[8 * gid + i] = source[gid + i] + 1;
        for (int i = 7; i >= 0; i--) down[8 * gid + i] = source[gid + i - 3] - 1;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE + 2, 1), new int[8 * RANGE], new int[8 * RANGE]};
    }
}
