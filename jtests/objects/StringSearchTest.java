// equals, compareTo, indexOf, startsWith and substring across Latin-1 and UTF-16 strings.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class StringSearchTest extends ArgumentsTester {
    public static final int RANGE = 96;

    public static void run(String latin, String wide, int[] out, int gid) {
        String text = gid % 2 == 0 ? latin : wide;
        int from = gid / 2 % 20;
        String piece = text.substring(from, from + gid % 5);
        out[9 * gid] = latin.indexOf(piece);
        out[9 * gid + 1] = wide.indexOf(piece, 3);
        out[9 * gid + 2] = text.indexOf('a', from);
        out[9 * gid + 3] = text.lastIndexOf('\u0161');
        out[9 * gid + 4] = piece.equals("abra") ? 1 : 0;
        out[9 * gid + 5] = piece.compareTo("br");
        out[9 * gid + 6] = latin.startsWith(piece, from) ? 1 : 0;
        out[9 * gid + 7] = text.contains("caf\u00e9") ? 1 : 0;
        out[9 * gid + 8] = text.equals(piece) ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {"abracadabra caf\u00e9 abracadabra",
                "abra\u0161adabra \u4e16\u754c cafe abracadabra", new int[9 * RANGE]};
    }
}
