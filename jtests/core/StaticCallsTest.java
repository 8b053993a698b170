// Nested and overloaded static calls with several returns; a callee's parameter writes stay its own.
package jtests.core;

import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.intsIn;

import jtests.support.ArgumentsTester;

public class StaticCallsTest extends ArgumentsTester {
    public static final int RANGE = 140;

    public static void run(int[] a, double[] b, double[] out, int gid) {
        int x = a[gid];
        double y = b[gid];
        out[6 * gid] = mix(x, y, x * 3L, (float) y);
        out[6 * gid + 1] = clamp(x, -50, 50) + clamp(-x, 0, 9);
        out[6 * gid + 2] = narrow(x);
        out[6 * gid + 3] = narrow((long) x);
        out[6 * gid + 4] = countDown(x & 15) + x;
        out[6 * gid + 5] = find(a, x & 7, gid);
    }

    static double mix(int a, double b, long c, float d) {
        return clamp(a, 0, 100) * b - c / (d + 200);
    }

    static int clamp(int v, int low, int high) {
        if (v < low) return low;
        if (v > high) return high;
        return v;
    }

    static byte narrow(int v) {
        return (byte) (v * 5);
    }

    static char narrow(long v) {
        return (char) (v * 5);
    }

    static int countDown(int n) {
        int sum = 0;
        while (n > 0) sum += clamp(n--, 2, 11);
        return sum;
    }

    static int find(int[] a, int low, int from) {
        for (int i = from; i < a.length; i++) {
            if ((a[i] & 7) == low + 1) return i;
        }
        return -1;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(RANGE, -200, 200, 1), doublesIn(RANGE, -9, 9, 2), new double[6 * RANGE]};
    }
}
