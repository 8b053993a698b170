// An ArrayList local to the work-item grows, inserts, removes and is iterated.
package jtests.objects;

import static jtests.support.Inputs.intsIn;

import java.util.ArrayList;
import java.util.List;
import jtests.support.ArgumentsTester;

public class LocalArrayListTest extends ArgumentsTester {
    public static final int RANGE = 70;

    public static void run(int[] in, long[] out, int gid) {
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < 2 + gid % 24; i++) list.add(in[gid + i]);
        list.add(1, gid);
        list.remove(0);
        list.set(list.size() - 1, 1000);
        long h = 0;
        for (int v : list) h = h * 31 + v;
        out[4 * gid] = h;
        out[4 * gid + 1] = list.size();
        out[4 * gid + 2] = list.indexOf(in[gid + 5]);
        out[4 * gid + 3] = list.get(list.size() / 2);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(RANGE + 26, -300, 300, 1), new long[4 * RANGE]};
    }
}
