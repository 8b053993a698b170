// An object that escapes on one path only keeps its identity and sees writes made through the alias.
package jtests.objects;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class PartialEscapeTest extends ArgumentsTester {
    public static final int RANGE = 130;

    static final class Cell {
        int value;
        Cell other;
    }

    static final Cell[] PUBLISHED = new Cell[RANGE];

    public static void run(int[] in, int[] out, int gid) {
        Cell a = new Cell(), b = new Cell();
        a.other = b;
        b.other = a;
        a.value = in[gid];
        if (in[gid] % 3 == 0) PUBLISHED[gid] = b;
        Cell alias = in[gid] < 0 ? a : b;
        alias.value += 5;
        bump(gid);
        out[4 * gid] = a.value;
        out[4 * gid + 1] = b.value;
        out[4 * gid + 2] = PUBLISHED[gid] == a.other ? 1 : 0;
        out[4 * gid + 3] = alias.other.other == alias ? 1 : 0;
    }

    static void bump(int slot) {
        if (PUBLISHED[slot] != null) PUBLISHED[slot].other.value *= 2;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE, 1), new int[4 * RANGE]};
    }
}
