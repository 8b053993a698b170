// Fields of every width, inherited and shadowed, start at zero and do not overlap; dup_x1 and dup2_x1.
package jtests.objects;

import static jtests.support.Inputs.longs;

import jtests.support.ArgumentsTester;

public class FieldWidthsTest extends ArgumentsTester {
    public static final int RANGE = 100;

    static class Base {
        byte b;
        long l;
        boolean z;
        int shadowed;
    }

    static final class Derived extends Base {
        char c;
        double d;
        short s;
        float f;
        byte tail;
        int shadowed;
    }

    static final Derived[] KEPT = new Derived[RANGE];

    public static void run(long[] in, int zero, long[] out, int gid) {
        long v = in[gid];
        Derived o = KEPT[gid] = new Derived();
        if (gid % 7 != 0) {
            o.tail = -1;
            o.d = v;
            o.f = v;
            o.s = (short) v;
            o.c = (char) v;
            o.z = v < 0;
            o.l = v;
            o.b = (byte) v;
        }
        int narrow = o.shadowed++ + (((Base) o).shadowed = (int) v) + (o.b += 100);
        long wide = o.l-- ^ (o.l *= 3);
        Derived p = KEPT[gid + zero];
        out[12 * gid] = p.b;
        out[12 * gid + 1] = p.l;
        out[12 * gid + 2] = p.z ? 1 : 0;
        out[12 * gid + 3] = p.c;
        out[12 * gid + 4] = (long) p.d;
        out[12 * gid + 5] = p.s;
        out[12 * gid + 6] = (long) p.f;
        out[12 * gid + 7] = p.tail;
        out[12 * gid + 8] = p.shadowed;
        out[12 * gid + 9] = ((Base) p).shadowed;
        out[12 * gid + 10] = narrow;
        out[12 * gid + 11] = wide;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {longs(RANGE, 1), 0, new long[12 * RANGE]};
    }
}
