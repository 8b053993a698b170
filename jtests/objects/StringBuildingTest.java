// StringBuilder grows past its capacity, widens to UTF-16, inserts, deletes and reverses.
package jtests.objects;

import static jtests.support.Inputs.intsIn;

import jtests.support.ArgumentsTester;

public class StringBuildingTest extends ArgumentsTester {
    public static final int RANGE = 70;

    public static void run(int[] in, char[][] out, int gid) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i <= gid % 7; i++) text.append(in[gid + i]).append(", ");
        text.setLength(text.length() - 2);
        if (gid % 3 == 0) text.append('\u2026');
        text.insert(0, "[[").deleteCharAt(1).append(']');
        if (gid % 2 == 0) text.reverse();
        String s = text.toString();
        s.getChars(0, s.length(), out[gid], 0);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(RANGE + 7, -9999, 9999, 1), new char[RANGE][56]};
    }
}
