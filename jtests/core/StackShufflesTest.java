// dup, dup2, dup_x2, dup2_x2, pop and pop2 (objects/FieldWidths has the _x1 forms), evaluated left to right.
package jtests.core;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class StackShufflesTest extends ArgumentsTester {
    public static final int RANGE = 97;

    public static void run(int[] a, long[] b, double[] c, long[] out, int gid) {
        int i = gid, j;
        long k;
        int x = a[gid]++ + (a[gid] *= 3) - --a[gid];
        long y = b[gid]-- ^ (b[gid] <<= 3);
        double z = c[gid] += c[gid]++;
        j = i = i++ + ++i;
        k = y = y + j;
        twice(x);
        twice(y);
        out[7 * gid] = x;
        out[7 * gid + 1] = y;
        out[7 * gid + 2] = (long) z;
        out[7 * gid + 3] = i;
        out[7 * gid + 4] = j;
        out[7 * gid + 5] = k;
        out[7 * gid + 6] = (x = 5) + x * (x = 7) + x;
    }

    static int twice(int v) {
        return 2 * v;
    }

    static long twice(long v) {
        return 2 * v;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {
                ints(RANGE, 1), longs(RANGE, 2), doublesIn(RANGE, -1e6, 1e6, 3), new long[7 * RANGE]};
    }

    private static int[] ints(int n, long seed) {
        Random random = new Random(seed);
        int[] values = new int[n];
        for (int i = 0; i < n; i++) values[i] = random.nextInt();
        return values;
    }

    private static long[] longs(int n, long seed) {
        Random random = new Random(seed);
        long[] values = new long[n];
        for (int i = 0; i < n; i++) values[i] = random.nextLong();
        return values;
    }

    private static double[] doublesIn(int n, double low, double high, long seed) {
        Random random = new Random(seed);
        double[] values = new double[n];
        for (int i = 0; i < n; i++) values[i] = low + (high - low) * random.nextDouble();
        return values;
    }
}
