// HashMap's bins become trees, whose order depends on whether the keys compare.
package jtests.jdk;

import java.util.HashMap;
import java.util.Map;
import jtests.support.ArgumentsTester;

public class CollidingKeysTest extends ArgumentsTester {
    private static final int RANGE = 4;

    record Key(int id) implements Comparable<Key> {
        @Override
        public int hashCode() {
            return id % 2;
        }

        @Override
        public int compareTo(Key other) {
            return Integer.compare(id, other.id);
        }
    }

    public static void run(long[] out, int gid) {
        Map<Key, Integer> map = new HashMap<>(64);
        for (int i = 0; i < 30; i++) {
            map.put(new Key((i * 11 + gid) % 31), i);
        }
        map.remove(new Key(gid));
        long order = 0;
        for (int value : map.values()) {
            order = order * 31 + value;
        }
        out[gid] = order;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[RANGE]});
    }
}
