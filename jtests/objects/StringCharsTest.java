// length, charAt and hashCode on Latin-1, UTF-16 and empty strings; charAt past the end is caught.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class StringCharsTest extends ArgumentsTester {
    public static final int RANGE = 100;

    public static void run(String latin, String wide, String empty, String none, int[] out, int gid) {
        String s = gid % 4 == 0 ? latin
                : gid % 4 == 1  ? wide
                : gid % 4 == 2  ? empty
                                : "nul\0 \u20ac \ud83d\ude00";
        int c;
        try {
            c = s.charAt(gid / 4 - 1);
        } catch (StringIndexOutOfBoundsException e) {
            c = -1;
        }
        out[5 * gid] = s.length();
        out[5 * gid + 1] = c;
        out[5 * gid + 2] = s.hashCode();
        out[5 * gid + 3] = s.isEmpty() ? 1 : 0;
        out[5 * gid + 4] = none == null ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {"Gr\u00fc\u00dfe aus K\u00f6ln \u00ff\0!",
                "\u03b1\u03b2\u03b3 \uffff \ud834\udd1e and ASCII", "", null, new int[5 * RANGE]};
    }
}
