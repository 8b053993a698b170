// A scratch array allocated in a loop starts as zeros every time, also where it is read before any write.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportFreshScratchTest extends ArgumentsTester {
    public static final int RANGE = 130;

    public static void run(int[] votes, double[] spread, int gid) {
        double result = 0;
        for (int round = 0; round < 3; round++) {
            double[] bins = new double[6];
            for (int k = 0; k < 5; k++) bins[votes[(gid + round * 11 + k) % votes.length]] += 0.5 + round;
            for (int b = 0; b < bins.length; b++) result += bins[b] * bins[b] * (b + 1);
        }
        spread[gid] = result;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] votes = new int[97];
        for (int i = 0; i < votes.length; i++) votes[i] = (i * i + i / 3) % 6;
        return new Object[] {votes, new double[RANGE]};
    }
}
