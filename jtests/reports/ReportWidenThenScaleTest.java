// A cast to long before a multiply gives 64 bits; a cast after it gives the wrapped 32-bit product.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportWidenThenScaleTest extends ArgumentsTester {
    public static final int RANGE = 64;

    static long millis(int seconds) {
        return (long) seconds * 1000;
    }

    public static void run(int epoch, long[] exact, long[] wrapped, int gid) {
        int seconds = epoch + gid * 7;
        exact[gid] = millis(seconds) + (long) seconds * gid;
        wrapped[gid] = (long) (seconds * 1000) + (seconds * seconds >> 9);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {Integer.MAX_VALUE - 200, new long[RANGE], new long[RANGE]};
    }
}
