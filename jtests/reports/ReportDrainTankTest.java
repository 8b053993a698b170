// Inner loops that end on a counter or on a float test (one of them loop-invariant), or by break.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportDrainTankTest extends ArgumentsTester {
    public static final int RANGE = 200;

    public static void run(float[] level, float[] reserve, int hours, int[] lasted, int gid) {
        float start = level[gid], least = reserve[gid];
        int total = 0;
        for (int valve = 1; valve <= 3; valve++) {
            int idle = 0;
            while (idle < hours && start > least) idle++;
            float left = start;
            int open = 0;
            for (; open < hours; open++) {
                left -= 0.75f * valve;
                if (left <= least) break;
            }
            total = total * 100 + idle + open;
        }
        lasted[gid] = total;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        float[] level = new float[RANGE], reserve = new float[RANGE];
        for (int i = 0; i < RANGE; i++) {
            level[i] = i % 41 == 7 ? Float.NaN : i * 7 % 31;
            reserve[i] = i % 9;
        }
        return new Object[] {level, reserve, 12, new int[RANGE]};
    }
}
