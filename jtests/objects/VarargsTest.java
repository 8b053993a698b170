// VarargsTest calls build a fresh array, possibly empty, or pass an existing one through.
package jtests.objects;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class VarargsTest extends ArgumentsTester {
    public static final int RANGE = 70;

    static long weigh(long... values) {
        long sum = values.length;
        for (long v : values) sum = sum * 31 + v;
        return sum;
    }

    static int kinds(Object... values) {
        if (values == null) return -1;
        int r = 0;
        for (Object v : values) r = r * 4 + (v instanceof Integer ? 1 : v instanceof int[] ? 2 : 3);
        return r;
    }

    static void bump(int at, int... values) {
        values[at]++;
    }

    public static void run(int[] in, long[] out, int gid) {
        bump(gid, in);
        bump(1, in[gid], gid);
        out[6 * gid] = weigh();
        out[6 * gid + 1] = weigh(gid);
        out[6 * gid + 2] = weigh(in[gid], 'x', 1L << gid);
        out[6 * gid + 3] = kinds(gid, in, null, 1.5);
        out[6 * gid + 4] = kinds(in);
        out[6 * gid + 5] = kinds((Object[]) null);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE, 1), new long[6 * RANGE]};
    }
}
