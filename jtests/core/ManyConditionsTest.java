// Twelve comparison results are live at once, more than there are condition registers.
package jtests.core;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class ManyConditionsTest extends ArgumentsTester {
    public static final int RANGE = 128;

    public static void run(int[] in, int[] out, int gid) {
        int x = in[gid];
        boolean c0 = in[gid + 1] < x, c1 = in[gid + 2] < x, c2 = in[gid + 3] < x, c3 = in[gid + 4] < x,
                c4 = in[gid + 5] < x, c5 = in[gid + 6] < x, c6 = in[gid + 7] < x, c7 = in[gid + 8] < x,
                c8 = in[gid + 9] < x, c9 = in[gid + 10] < x, c10 = in[gid + 11] < x, c11 = in[gid + 12] < x;
        int r = gid;
        for (int i = 0; i < 3; i++) {
            r = c0 ? r * 3 + 0 : r ^ 17;
            r = c1 ? r * 3 + 1 : r ^ 34;
            r = c2 ? r * 3 + 2 : r ^ 51;
            r = c3 ? r * 3 + 3 : r ^ 68;
            r = c4 ? r * 3 + 4 : r ^ 85;
            r = c5 ? r * 3 + 5 : r ^ 102;
            r = c6 ? r * 3 + 6 : r ^ 119;
            r = c7 ? r * 3 + 7 : r ^ 136;
            r = c8 ? r * 3 + 8 : r ^ 153;
            r = c9 ? r * 3 + 9 : r ^ 170;
            r = c10 ? r * 3 + 10 : r ^ 187;
            r = c11 ? r * 3 + 11 : r ^ 204;
        }
        out[gid] = c0 == c11 ? r : -r;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE + 12, 1), new int[RANGE]};
    }
}
