// A Pattern that a static initialiser compiles, and its groups.
package jtests.jdk;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jtests.support.ArgumentsTester;

public class RegexGroupsTest extends ArgumentsTester {
    private static final int RANGE = 4;

    static final Pattern SETTING = Pattern.compile("(\\w+)\\s*=\\s*(-?\\d+)(?:;|$)");

    public static void run(long[] out, int gid) {
        Matcher matcher = SETTING.matcher("width = 8" + gid + "; bad=x; depth=-" + gid);
        long found = 0;
        while (matcher.find()) {
            found = found * 1000 + matcher.group(1).length() * 100 + Integer.parseInt(matcher.group(2));
        }
        out[gid] = found;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[RANGE]});
    }
}
