// tableswitch with holes, fall-through, negative keys and tables at both ends of the int range.
package jtests.core;

import static jtests.support.Inputs.intsIn;

import jtests.support.ArgumentsTester;

public class TableSwitchTest extends ArgumentsTester {
    public static final int RANGE = 200;

    public static void run(int[] keys, int[] out, int gid) {
        int key = keys[gid], r = 0;
        switch (key) {
            case -3: r += 1;
            case -2: r += 2; break;
            case 0: r = 4; break;
            default: r = 8;
            case 1: r += 16; break;
            case 2:
            case 4: r = 32;
        }
        out[3 * gid] = r;
        out[3 * gid + 1] = top(key);
        out[3 * gid + 2] = bottom(key);
    }

    static int top(int key) {
        switch (key) {
            case Integer.MAX_VALUE - 3: return 1;
            case Integer.MAX_VALUE - 2: return 2;
            case Integer.MAX_VALUE - 1: return 3;
            case Integer.MAX_VALUE: return 4;
            default: return -1;
        }
    }

    static int bottom(int key) {
        switch (key) {
            case Integer.MIN_VALUE: return 1;
            case Integer.MIN_VALUE + 1: return 2;
            case Integer.MIN_VALUE + 2: return 3;
            case Integer.MIN_VALUE + 3: return 4;
            default: return -1;
        }
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] keys = intsIn(RANGE, -6, 7, 1);
        for (int i = 1; i < RANGE; i += 3) keys[i] += Integer.MIN_VALUE;
        return new Object[] {keys, new int[3 * RANGE]};
    }
}
