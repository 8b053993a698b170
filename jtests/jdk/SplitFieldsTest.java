// String.split, by one character and by a regular expression.
package jtests.jdk;

import java.util.Arrays;
import jtests.support.ArgumentsTester;

public class SplitFieldsTest extends ArgumentsTester {
    private static final int RANGE = 4;

    public static void run(long[] out, int gid) {
        String line = "12,7,," + gid + ", 40 ,x,,";
        out[3 * gid] = Arrays.hashCode(line.split(","));
        out[3 * gid + 1] = Arrays.hashCode(line.split("\\s*,\\s*", -1));
        out[3 * gid + 2] = line.replaceAll("[0-9]+", "<$0>").hashCode();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[3 * RANGE]});
    }
}
