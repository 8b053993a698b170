// Rows of a 2-D array differ in length; the first is not the longest, and some are empty or null.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportRaggedRowsTest extends ArgumentsTester {
    public static final int RANGE = 120;

    public static void run(int[][] rows, int[] totals, int gid) {
        if (rows[gid] == null) {
            totals[gid] = -1;
            return;
        }
        int running = 0;
        for (int k = 0; k < rows[gid].length; k++) {
            running += rows[gid][k];
            rows[gid][k] = running;
        }
        totals[gid] = running * 64 + rows[gid].length;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[][] rows = new int[RANGE][];
        for (int i = 0; i < RANGE; i++) {
            if (i % 19 == 5) continue;
            rows[i] = new int[(i * 7 + 1) % 23];
            for (int k = 0; k < rows[i].length; k++) rows[i][k] = i - 3 * k;
        }
        return new Object[] {rows, new int[RANGE]};
    }
}
