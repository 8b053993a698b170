// A switch on strings separates keys with the same hash code; equal literals are one object.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class StringSwitchTest extends ArgumentsTester {
    public static final int RANGE = 64;

    static final class Other {
        static String word() {
            return "Aa";
        }
    }

    public static void run(String given, int[] out, int gid) {
        String[] words = {"Aa", "BB", "C#", "", "\u03c0", given,
                new String(new char[] {'B', (char) ('A' + gid / 8 % 2)}), "other"};
        String word = words[gid % 8];
        int r;
        switch (word) {
            case "Aa": r = 1; break;
            case "BB": r = 2; break;
            case "": r = 3; break;
            case "\u03c0":
            case "given": r = 4; break;
            default: r = -1;
        }
        out[3 * gid] = r;
        out[3 * gid + 1] = word == Other.word() ? 1 : 0;
        out[3 * gid + 2] = word == "BB" ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {"given", new int[3 * RANGE]};
    }
}
