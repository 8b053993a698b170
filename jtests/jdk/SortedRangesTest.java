// TreeMap and TreeSet, with their views.
package jtests.jdk;

import java.util.TreeMap;
import java.util.TreeSet;
import jtests.support.ArgumentsTester;

public class SortedRangesTest extends ArgumentsTester {
    private static final int RANGE = 12;

    public static void run(long[] out, int gid) {
        TreeMap<Integer, String> map = new TreeMap<>();
        for (int i = 0; i < 20; i++) {
            map.merge((i * 37 + gid) % 23, "n" + i, String::concat);
        }
        map.remove(gid);
        out[4 * gid] = map.floorKey(11) * 100 + map.ceilingKey(12);
        out[4 * gid + 1] = map.subMap(3, true, 15, false).toString().hashCode();
        out[4 * gid + 2] = map.descendingMap().firstEntry().getValue().length();
        TreeSet<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(map.values());
        names.add("N3");
        out[4 * gid + 3] = names.headSet("n2").size() * 100 + names.size();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
