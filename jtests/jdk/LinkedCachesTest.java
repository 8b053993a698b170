// LinkedHashMap as an LRU cache, LinkedList, and a change during iteration.
package jtests.jdk;

import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.ListIterator;
import java.util.Map;
import jtests.support.ArgumentsTester;

public class LinkedCachesTest extends ArgumentsTester {
    private static final int RANGE = 8;

    public static void run(long[] out, int gid) {
        Map<Integer, Integer> cache = new LinkedHashMap<>(4, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) {
                return size() > 4;
            }
        };
        for (int i = 0; i < 20; i++) {
            cache.computeIfAbsent(i * (gid + 2) % 7, key -> key * key);
        }
        LinkedList<Integer> keys = new LinkedList<>(cache.keySet());
        ListIterator<Integer> cursor = keys.listIterator(1);
        cursor.add(-gid);
        out[2 * gid] = keys.hashCode();
        for (int key : keys) {
            if (gid == 6 && key < 0) {
                keys.addFirst(0);
            }
        }
        out[2 * gid + 1] = keys.peekLast();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[2 * RANGE]});
    }
}
