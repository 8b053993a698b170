// Arrays.copyOfRange, sort, fill, binarySearch, equals and hashCode on a work-item's own array.
package jtests.objects;

import static jtests.support.Inputs.intsIn;
import static jtests.support.Inputs.startingWith;

import java.util.Arrays;
import jtests.support.ArgumentsTester;

public class ArraysLibraryTest extends ArgumentsTester {
    public static final int RANGE = 64;

    public static void run(int[] in, int[] out, int gid) {
        int[] mine = Arrays.copyOfRange(in, gid, gid + 3 + gid % 20),
              original = Arrays.copyOf(mine, mine.length);
        Arrays.sort(mine);
        int sorted = Arrays.hashCode(mine), found = Arrays.binarySearch(mine, 7);
        boolean same = Arrays.equals(mine, original);
        Arrays.fill(mine, 1, 3, gid);
        out[4 * gid] = sorted;
        out[4 * gid + 1] = found;
        out[4 * gid + 2] = same ? 1 : 0;
        out[4 * gid + 3] = Arrays.hashCode(mine);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {startingWith(intsIn(RANGE + 23, -40, 40, 1), 1, 7, 9), new int[4 * RANGE]};
    }
}
