// byte and short loads sign-extend, char loads zero-extend, and stores leave their neighbours alone.
package jtests.core;

import static jtests.support.Inputs.bytes;
import static jtests.support.Inputs.chars;
import static jtests.support.Inputs.shorts;

import jtests.support.ArgumentsTester;

public class SubwordArraysTest extends ArgumentsTester {
    public static final int RANGE = 333;

    public static void run(byte[] b, char[] c, short[] s, int[] out, int gid) {
        int i = 2 * gid + 1;
        b[i] += 200;
        b[i] >>>= 1;
        c[i] -= 40000;
        s[i] *= 77;
        s[i] >>>= 3;
        out[9 * gid] = b[i];
        out[9 * gid + 1] = c[i];
        out[9 * gid + 2] = s[i];
        out[9 * gid + 3] = b[i - 1] & 0xff;
        out[9 * gid + 4] = b[i - 1] >>> 4;
        out[9 * gid + 5] = c[i - 1] >> 4;
        out[9 * gid + 6] = s[i - 1] / 3;
        out[9 * gid + 7] = c[i - 1] * c[i - 1];
        out[9 * gid + 8] = b[i - 1] < c[i - 1] ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {bytes(2 * RANGE + 1, 1), chars(2 * RANGE + 1, 2), shorts(2 * RANGE + 1, 3),
                new int[9 * RANGE]};
    }
}
