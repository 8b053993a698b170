// References and null survive a round trip through fields and array elements (oop encode and decode).
package jtests.objects;

import static jtests.support.Inputs.intsIn;

import java.util.Arrays;
import jtests.support.ArgumentsTester;

public class ReferenceStoresTest extends ArgumentsTester {
    public static final int RANGE = 150;

    static final class Holder {
        Object first;
        int[] second;
        Holder next;
    }

    static final Holder[] HOLDERS = new Holder[RANGE];
    static final Object[] SLOTS = new Object[2 * RANGE];
    static final Object MARK = new Object();

    static {
        for (int i = 0; i < RANGE; i++) {
            HOLDERS[i] = new Holder();
            HOLDERS[i].first = SLOTS[2 * i] = MARK;
        }
    }

    public static void run(int[] data, int[] picks, boolean[] out, int gid) {
        Holder old = HOLDERS[gid];
        if (gid % 2 == 0) old.first = gid % 4 == 0 ? null : data;
        old.next = new Holder();
        old.next.second = gid % 3 == 0 ? null : data;
        SLOTS[2 * gid + picks[gid]] = gid % 5 == 0 ? null : old.next;
        Holder again = HOLDERS[data[gid]];
        out[8 * gid] = again.first == null;
        out[8 * gid + 1] = again.first == MARK;
        out[8 * gid + 2] = again.first == data;
        out[8 * gid + 3] = again.next.second != null && again.next.second[gid] == gid;
        out[8 * gid + 4] = again.next.next == null;
        out[8 * gid + 5] = SLOTS[2 * gid] == MARK;
        out[8 * gid + 6] = SLOTS[2 * gid] == again.next;
        out[8 * gid + 7] = SLOTS[2 * gid + 1] == null;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] identity = new int[RANGE];
        Arrays.setAll(identity, i -> i);
        return new Object[] {identity, intsIn(RANGE, 0, 2, 1), new boolean[8 * RANGE]};
    }
}
