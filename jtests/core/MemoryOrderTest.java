// Loads and stores whose indices are equal only at run time keep their program order.
package jtests.core;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class MemoryOrderTest extends ArgumentsTester {
    public static final int RANGE = 200;

    public static void run(int[] data, int[] picks, int[] out, int gid) {
        int base = 4 * gid, i = base + (picks[gid] & 3), j = base + (picks[gid] >> 2 & 3);
        int first = data[i];
        data[j] = first + 1;
        int second = data[i];
        data[i] = 100;
        data[j] += 7;
        int sum = 0;
        for (int k = 0; k < 4; k++) {
            sum += data[i];
            data[base + k] = sum;
        }
        int kept = data[j];
        if (picks[gid] < 0) data[i] = -1;
        out[5 * gid] = first;
        out[5 * gid + 1] = second;
        out[5 * gid + 2] = sum;
        out[5 * gid + 3] = kept;
        out[5 * gid + 4] = data[j];
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(4 * RANGE, 1), ints(RANGE, 2), new int[5 * RANGE]};
    }
}
