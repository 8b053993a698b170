// Neighbouring work-items loop from 0 to 127 times (Collatz) and rejoin with their own values.
package jtests.core;

import jtests.support.ArgumentsTester;

public class DivergentTripsTest extends ArgumentsTester {
    public static final int RANGE = 257;

    public static void run(int[] steps, long[] peaks, int gid) {
        long n = gid + 1, peak = n;
        int count = 0;
        while (n != 1) {
            if ((n & 1) == 0) {
                n >>= 1;
            } else {
                n = 3 * n + 1;
                if (n > peak) peak = n;
            }
            count++;
        }
        steps[gid] = count;
        peaks[gid] = peak;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new int[RANGE], new long[RANGE]};
    }
}
