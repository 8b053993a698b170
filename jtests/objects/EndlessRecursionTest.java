// Running out of stack is a StackOverflowError in that work-item, not a crash or a corrupted neighbour.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class EndlessRecursionTest extends ArgumentsTester {
    public static final int RANGE = 64;

    public static void run(int[] out, int gid) {
        out[gid] = -1;
        out[gid] = count(gid == 41 ? -1 : gid);
    }

    // On one line, so that the reported line does not depend on where the stack is checked.
    static int count(int n) { return n == 0 ? 0 : count(n < 0 ? n : n - 1) * 3 + n; }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new int[RANGE]};
    }
}
