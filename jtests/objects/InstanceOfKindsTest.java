// instanceof against classes, interfaces and array types, with covariance, null and a deep hierarchy.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class InstanceOfKindsTest extends ArgumentsTester {
    public static final int RANGE = 66;

    interface Tag {}
    interface SubTag extends Tag {}

    static class L0 {}

    static class L1 extends L0 {}

    static class L2 extends L1 {}

    static class L3 extends L2 implements SubTag {}

    static class L4 extends L3 {}

    static class L5 extends L4 {}

    static class L6 extends L5 {}

    static class L7 extends L6 {}

    static class L8 extends L7 {}

    static class L9 extends L8 {}

    public static void run(int[] data, boolean[] out, int gid) {
        Object[] all = {null, new Object(), new L0(), new L3(), new L8(), new L9(), data, new int[1][],
                new L9[0], new Tag[1], "text"};
        Object o = all[gid % all.length];
        out[13 * gid] = o instanceof Object;
        out[13 * gid + 1] = o instanceof L0;
        out[13 * gid + 2] = o instanceof L4;
        out[13 * gid + 3] = o instanceof L9;
        out[13 * gid + 4] = o instanceof Tag;
        out[13 * gid + 5] = o instanceof int[];
        out[13 * gid + 6] = o instanceof long[];
        out[13 * gid + 7] = o instanceof Object[];
        out[13 * gid + 8] = o instanceof Tag[];
        out[13 * gid + 9] = o instanceof L2[];
        out[13 * gid + 10] = o instanceof Cloneable;
        out[13 * gid + 11] = o instanceof CharSequence;
        out[13 * gid + 12] = o != null && o.getClass() == L8.class;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new int[1], new boolean[13 * RANGE]};
    }
}
