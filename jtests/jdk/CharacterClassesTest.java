// Character's tables, for Latin-1, the rest of the first plane and beyond.
package jtests.jdk;

import jtests.support.ArgumentsTester;

public class CharacterClassesTest extends ArgumentsTester {
    private static final int RANGE = 64;

    public static void run(long[] out, int gid) {
        int point = gid < 32 ? 8 * gid : gid < 56 ? 0x370 + 97 * (gid - 32) : 0x10400 + 9 * gid;
        out[4 * gid] = Character.getType(point) * 4 + (Character.isLetterOrDigit(point) ? 2 : 0);
        out[4 * gid + 1] = Character.toUpperCase(point) * 0x200000L + Character.toLowerCase(point);
        out[4 * gid + 2] = Character.getNumericValue(point) + (Character.isWhitespace(point) ? 100 : 0);
        out[4 * gid + 3] = Character.toString(point).codePointAt(0);
        try {
            out[4 * gid + 3] += new String(Character.toChars(gid % 8 == 7 ? point * 0x9ab1f : point)).hashCode();
        } catch (IllegalArgumentException e) {
            out[4 * gid + 3] += e.getMessage().hashCode();
        }
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
