// Concatenation of int, long, char, boolean, null and objects, in Latin-1 and UTF-16.
package jtests.objects;

import static jtests.support.Inputs.ints;
import static jtests.support.Inputs.longs;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class StringConcatTest extends ArgumentsTester {
    public static final int RANGE = 80;

    static final class Tag {
        @Override
        public String toString() {
            return "<tag>";
        }
    }

    public static void run(int[] a, long[] b, String unit, char[][] out, int gid) {
        Object extra = gid % 3 == 0 ? null : new Tag();
        String s = "n=" + a[gid] + ',' + b[gid] + (gid % 2 == 0) + extra + (char) (0xe0 + gid) + "\1";
        if (gid % 4 == 0) s += unit;
        for (int i = 0; i < s.length(); i++) out[gid][i] = s.charAt(i);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {startingWith(ints(RANGE, 1), 0, -1, 10, Integer.MIN_VALUE),
                startingWith(longs(RANGE, 2), Long.MIN_VALUE, 0, 99, Long.MAX_VALUE), "\u03a9m",
                new char[RANGE][52]};
    }
}
