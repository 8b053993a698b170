// New arrays of every element type and of a per-work-item length are zeroed on every allocation.
package jtests.objects;

import static jtests.support.Inputs.intsIn;

import jtests.support.ArgumentsTester;

public class LocalArraysTest extends ArgumentsTester {
    public static final int RANGE = 130;

    public static void run(int[] in, long[] out, int gid) {
        long h = 0;
        for (int round = 0; round < 3; round++) {
            int n = 1 + (gid + round) % 11, at = in[gid] % n;
            boolean[] z = new boolean[n];
            byte[] b = new byte[n];
            char[] c = new char[n];
            short[] s = new short[n];
            int[] i = new int[n];
            long[] l = new long[n];
            float[] f = new float[n];
            double[] d = new double[n];
            z[at] = true;
            b[at] = -1;
            c[at] = 0xffff;
            s[at] = -2;
            i[at] = -3;
            l[at] = -4;
            f[at] = -5;
            d[at] = -6;
            for (int k = 0; k < n; k++)
                h = h * 31 + (z[k] ? 7 : 0) + b[k] + c[k] + s[k] + i[k] + l[k] + (long) (f[k] * d[k]);
        }
        int[] literal = {gid, 2, 3};
        out[gid] = h + literal[gid % 3] + new long[0].length;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(RANGE, 0, 1000, 1), new long[RANGE]};
    }
}
