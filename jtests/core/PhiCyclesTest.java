// Loop-carried swaps and rotations need parallel moves; a value read after the loop is the old one.
package jtests.core;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class PhiCyclesTest extends ArgumentsTester {
    public static final int RANGE = 129;

    public static void run(int[] in, long[] out, int gid) {
        int a = in[gid], b = ~a, c = gid, d = 7, previous = -1, current = 0;
        long p = a * 31L, q = 5;
        double u = gid, v = -0.5;
        for (int i = 0; i < gid % 13; i++) {
            int t = a;
            a = b;
            b = t;
            long s = p;
            p = q;
            q = s;
            if ((in[gid] >> i & 1) != 0) {
                t = b;
                b = c;
                c = d;
                d = t;
                double w = u;
                u = v;
                v = w;
            }
        }
        do {
            previous = current;
            current += 3;
        } while (current < gid % 17);
        out[10 * gid] = a;
        out[10 * gid + 1] = b;
        out[10 * gid + 2] = c;
        out[10 * gid + 3] = d;
        out[10 * gid + 4] = p;
        out[10 * gid + 5] = q;
        out[10 * gid + 6] = (long) (2 * u);
        out[10 * gid + 7] = (long) (2 * v);
        out[10 * gid + 8] = previous;
        out[10 * gid + 9] = current;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE, 1), new long[10 * RANGE]};
    }
}
