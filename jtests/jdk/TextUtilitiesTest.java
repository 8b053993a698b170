// String's own methods, on Latin-1 and on wider text.
package jtests.jdk;

import java.util.Locale;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import jtests.support.ArgumentsTester;

public class TextUtilitiesTest extends ArgumentsTester {
    private static final int RANGE = 8;

    public static void run(long[] out, int gid) {
        String text = (gid % 2 == 0 ? "  Hello, World" : "\u041f\u0440\u0438\u0432\u0435\u0442, \u00e9t\u00e9")
                + gid + " ";
        out[7 * gid] = text.strip().toUpperCase().hashCode() + text.toLowerCase(Locale.ROOT).hashCode();
        out[7 * gid + 1] = text.repeat(gid).replace(", ", "--").replace('l', 'L').hashCode();
        out[7 * gid + 2] = String.join("/", text, "b", text.trim()).lastIndexOf("b/");
        out[7 * gid + 3] = text.compareToIgnoreCase("  HELLO") + (text.endsWith("3 ") ? 1000 : 0);
        out[7 * gid + 4] = new StringBuilder(text).reverse().insert(2, 3.5f).deleteCharAt(0).toString().hashCode();
        StringJoiner joiner = new StringJoiner("; ", "[", "]");
        for (StringTokenizer tokens = new StringTokenizer(text, " ,"); tokens.hasMoreTokens(); ) {
            joiner.add(tokens.nextToken());
        }
        out[7 * gid + 5] = joiner.toString().hashCode();
        try {
            out[7 * gid + 6] = text.substring(gid, 5).length();
        } catch (StringIndexOutOfBoundsException e) { // Its stack has frames that a device hides.
            out[7 * gid + 6] = e.getMessage().hashCode();
        }
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[7 * RANGE]});
    }
}
