// Three nested loops left by labelled break, labelled continue and return, with values live at each exit.
package jtests.core;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class LabelledLoopsTest extends ArgumentsTester {
    public static final int RANGE = 150;

    public static void run(int[] a, int[] out, int gid) {
        int h = a[gid], i = 0, j = -1, k = -1;
    outer:
        for (; i < 6; i++) {
            j = 0;
        middle:
            while (j++ < 5) {
                k = 0;
                do {
                    h = h * 1103515245 + 12345;
                    int pick = h >>> 26;
                    if (pick == 0) break outer;
                    if (pick < 4) continue outer;
                    if (pick < 8) break middle;
                    if (pick < 16) continue middle;
                    if (pick < 20) continue;
                    if (pick == 63) {
                        a[gid] = -k;
                        return;
                    }
                    h ^= k;
                } while (++k < 4);
                h += j;
            }
            h -= i;
        }
        out[4 * gid] = h;
        out[4 * gid + 1] = i;
        out[4 * gid + 2] = j;
        out[4 * gid + 3] = k;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE, 1), new int[4 * RANGE]};
    }
}
