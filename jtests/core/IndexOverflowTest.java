// Counters and indices wrap at 32 bits: sometimes back into the array, sometimes out of it.
package jtests.core;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class IndexOverflowTest extends ArgumentsTester {
    public static final int RANGE = 96;

    public static void run(int[] table, int max, int[] out, int gid) {
        int trips = 0, sum = 0;
        for (int i = max - gid % 9; i > 0; i += 2) trips++;
        out[3 * gid] = trips;
        out[3 * gid + 1] = table[max + gid + max + 2] + table[gid * 0x40000000 * 4 + 1];
        for (int i = gid; i < table.length; i += gid < 80 ? 40 : max) {
            sum += table[i];
            out[3 * gid + 2] = sum;
        }
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE, 1), Integer.MAX_VALUE, new int[3 * RANGE]};
    }
}
