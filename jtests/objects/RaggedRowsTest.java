// Ragged, empty and null rows are each checked on their own; an unguarded null row throws.
package jtests.objects;

import static jtests.support.Inputs.shorts;

import jtests.support.ArgumentsTester;

public class RaggedRowsTest extends ArgumentsTester {
    public static final int RANGE = 100;

    public static void run(short[][] rows, long[] out, int gid) {
        short[] row = rows[gid];
        long sum = row == null ? -1 : row.length;
        if (row != null) {
            for (short v : row) sum = sum * 31 + v;
        }
        out[gid] = sum;
        if (gid > 20) rows[gid][0] ^= (short) sum;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        short[][] rows = new short[RANGE][];
        for (int i = 0; i < RANGE; i++) rows[i] = i % 11 == 3 ? null : shorts(i % 9, i);
        return new Object[] {rows, new long[RANGE]};
    }
}
