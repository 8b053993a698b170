// A kernel writes static fields of each kind and reads them back; each field has a single owner.
package jtests.objects;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class StaticFieldWritesTest extends ArgumentsTester {
    public static final int RANGE = 64;

    static byte narrow = 3;
    static long wide = 1L << 40;
    static double real;
    static int[] reference;

    public static void run(int[] in, long[] out, int gid) {
        for (int i = 0; i < 4; i++) {
            switch (gid) {
                case 0: out[gid] += narrow += in[i]; break;
                case 17:
                    wide = wide * 3 + in[i];
                    out[gid] ^= wide++;
                    break;
                case 40:
                    real -= in[i] / 8.0;
                    out[gid] = (long) real;
                    break;
                case 63:
                    out[gid] += reference == null ? -1 : reference[i];
                    reference = i == 1 ? new int[] {1, 2, 3} : in;
                    break;
                default: out[gid] += i;
            }
        }
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(4, 1), new long[RANGE]};
    }
}
