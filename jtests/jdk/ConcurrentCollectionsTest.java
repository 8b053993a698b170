// The collections of java.util.concurrent, each within one work-item.
package jtests.jdk;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import jtests.support.ArgumentsTester;

public class ConcurrentCollectionsTest extends ArgumentsTester {
    private static final int RANGE = 6;

    public static void run(long[] out, int gid) {
        ConcurrentHashMap<String, Integer> counts = new ConcurrentHashMap<>();
        ConcurrentLinkedQueue<String> queue = new ConcurrentLinkedQueue<>();
        for (int i = 0; i < 30; i++) {
            queue.add("k" + i * (gid + 1) % 19);
        }
        for (String key = queue.poll(); key != null; key = queue.poll()) {
            counts.merge(key, 1, Integer::sum);
        }
        out[2 * gid] = counts.computeIfAbsent("k3", String::length) + 100 * counts.size();
        long order = 0;
        for (String key : counts.keySet()) {
            order = order * 31 + key.hashCode();
        }
        out[2 * gid + 1] = order;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[2 * RANGE]});
    }
}
