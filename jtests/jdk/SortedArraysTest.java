// Arrays.sort of primitives and objects, at sizes that reach their real algorithms.
package jtests.jdk;

import java.util.Arrays;
import java.util.Comparator;
import jtests.support.ArgumentsTester;

public class SortedArraysTest extends ArgumentsTester {
    private static final int RANGE = 6;

    public static void run(long[] out, int gid) {
        int[] ints = new int[20 + 30 * gid];
        Arrays.setAll(ints, i -> i * 0x9e3779b9 >> 20);
        String[] names = new String[10 + 8 * gid];
        Arrays.setAll(names, i -> Integer.toString(i * 7919 % 1000, 36));
        Arrays.sort(ints);
        out[4 * gid] = Arrays.hashCode(ints) + Arrays.binarySearch(ints, 0);
        Arrays.sort(names, Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        out[4 * gid + 1] = Arrays.hashCode(names);
        out[4 * gid + 2] = Arrays.mismatch(ints, Arrays.copyOf(ints, 15))
                + Arrays.compare(ints, new int[] {ints[0], 0});
        out[4 * gid + 3] = Arrays.deepToString(new Object[] {new int[] {gid}, new String[] {"a", null}}).hashCode();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
