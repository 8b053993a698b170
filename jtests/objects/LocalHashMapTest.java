// A HashMap local to the work-item collides, resizes, removes and iterates in the JDK's order.
package jtests.objects;

import static jtests.support.Inputs.intsIn;

import java.util.HashMap;
import java.util.Map;
import jtests.support.ArgumentsTester;

public class LocalHashMapTest extends ArgumentsTester {
    public static final int RANGE = 64;

    public static void run(int[] in, long[] out, int gid) {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int i = 0; i < gid / 2; i++)
            counts.put(in[gid + i] * 5, counts.getOrDefault(in[gid + i] * 5, 0) + 1);
        Integer removed = counts.remove(in[gid + 3] * 5);
        long h = 0;
        for (Map.Entry<Integer, Integer> e : counts.entrySet()) h = h * 31 + e.getKey() * e.getValue();
        out[4 * gid] = h;
        out[4 * gid + 1] = counts.size();
        out[4 * gid + 2] = removed == null ? -1 : removed;
        out[4 * gid + 3] = counts.containsKey(0) ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(2 * RANGE, -20, 40, 1), new long[4 * RANGE]};
    }
}
