// A null array throws on load, store and length; the stored value is computed before the check.
package jtests.core;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class UncaughtNullTest extends ArgumentsTester {
    public static final int RANGE = 150;

    public static void run(int[] real, int[] none, int[] stage, int gid) {
        int[] array = gid % 50 < 47 ? real : none;
        stage[gid] = 1;
        if (gid % 3 == 0) {
            stage[gid] += array.length;
        } else if (gid % 3 == 1) {
            stage[gid] += array[gid];
        } else {
            array[gid] = ++stage[gid];
        }
        stage[gid] += 1000;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE, 1), null, new int[RANGE]};
    }
}
