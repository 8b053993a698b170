// Loads a block into locals and stores it back permuted: no load may move past a store to its slot.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportRotateBlockTest extends ArgumentsTester {
    public static final int RANGE = 150;

    public static void run(double[] cells, int gid) {
        int at = gid * 5;
        double a = cells[at], b = cells[at + 1], c = cells[at + 2], d = cells[at + 3], e = cells[at + 4];
        cells[at] = d * 3;
        cells[at + 1] = a * 3;
        cells[at + 2] = e * 3;
        cells[at + 3] = b * 3;
        cells[at + 4] = c * 3;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        double[] cells = new double[RANGE * 5];
        for (int i = 0; i < cells.length; i++) cells[i] = i * 0.25 - 40;
        return new Object[] {cells};
    }
}
