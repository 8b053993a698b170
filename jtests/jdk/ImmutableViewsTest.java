// List.of, Set.of, Map.of and the wrappers of Collections.
package jtests.jdk;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jtests.support.ArgumentsTester;

public class ImmutableViewsTest extends ArgumentsTester {
    private static final int RANGE = 8;

    static final Map<String, Integer> WORTH = Map.of("one", 1, "two", 2, "three", 3, "ten", 10);
    static final Set<Integer> SQUARES = Set.of(0, 1, 4, 9);

    public static void run(long[] out, int gid) {
        List<String> names = List.of("one", "two", "three", "four");
        out[4 * gid] = WORTH.getOrDefault(names.get(gid % 4), -1) + (SQUARES.contains(gid) ? 100 : 0);
        List<String> copy = new ArrayList<>(names.subList(gid % 3, 4));
        Collections.rotate(copy, gid);
        out[4 * gid + 1] = List.copyOf(copy).hashCode() + Collections.max(copy).length();
        out[4 * gid + 2] = copy.toArray(new String[0])[0].length() + Collections.nCopies(gid, "x").size();
        out[4 * gid + 3] = (gid == 5 ? Collections.unmodifiableList(copy) : copy).add("five") ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
