// Patterns and numbers that are built from constants, and so at compile time.
package jtests.jdk;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jtests.support.ArgumentsTester;

public class ConstantPatternsTest extends ArgumentsTester {
    private static final int RANGE = 4;

    static Pattern word() {
        return Pattern.compile("(?<word>[a-z\u0394]+)(\\d)", Pattern.CASE_INSENSITIVE);
    }

    public static void run(long[] out, int gid) {
        Pattern first = word();
        Matcher matcher = first.matcher("12 A\u0394c" + gid);
        out[4 * gid] = matcher.find() ? matcher.group("word").hashCode() + matcher.end() : -1;
        out[4 * gid + 1] = (first == word() ? 1 : 0) + 2 * first.flags() + 100 * first.pattern().length();
        out[4 * gid + 2] = new BigInteger("-123456789012345678901").shiftRight(gid).longValue();
        try {
            out[4 * gid + 3] = gid < 2 ? "\u0394bc".indexOf('c') : "abc".charAt(3);
        } catch (StringIndexOutOfBoundsException e) {
            out[4 * gid + 3] = e.getMessage().hashCode();
        }
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
