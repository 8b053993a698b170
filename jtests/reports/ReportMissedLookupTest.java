// A search that finds nothing leaves index -1; using it must throw, not read the array's header.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportMissedLookupTest extends ArgumentsTester {
    public static final int RANGE = 100;

    public static void run(int[] ids, float[] weights, int[] wanted, int[] slot, float[] found, int gid) {
        int hit = -1;
        for (int k = 0; k < ids.length; k++) {
            if (ids[k] == wanted[gid]) hit = k;
        }
        slot[gid] = hit;
        found[gid] = weights[hit];
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] ids = {31, 8, 54, 17, 92};
        int[] wanted = new int[RANGE];
        for (int i = 0; i < RANGE; i++) wanted[i] = i == 67 ? 1 : ids[i % 5];
        float[] weights = {0.5f, 1.5f, 2.5f, 3.5f, 4.5f};
        return new Object[] {ids, weights, wanted, new int[RANGE], new float[RANGE]};
    }
}
