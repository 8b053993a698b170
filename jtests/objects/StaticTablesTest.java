// Static fields and tables are what <clinit> made them, across a superclass and a holder class.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class StaticTablesTest extends ArgumentsTester {
    public static final int RANGE = 150;

    static class Base {
        static int seed = 17;
        static {
            seed *= 3;
        }
    }

    static final class Holder extends Base {
        static final long[][] PASCAL = new long[20][];
        static final double SCALE = 1.0 / seed;
        static {
            for (int n = 0; n < PASCAL.length; n++) {
                PASCAL[n] = new long[n + 1];
                PASCAL[n][0] = PASCAL[n][n] = 1;
                for (int k = 1; k < n; k++) PASCAL[n][k] = PASCAL[n - 1][k - 1] + PASCAL[n - 1][k];
            }
        }
    }

    static final byte[] SIGNED = {-128, -1, 0, 127};
    static final String[] NAMES = {"zero", "one", null};
    static char mutable = 'a';
    static long untouched;

    static {
        mutable += SIGNED.length;
    }

    public static void run(long[] out, int gid) {
        int n = gid % 20;
        out[6 * gid] = Holder.PASCAL[n][gid / 7 % (n + 1)];
        out[6 * gid + 1] = (long) (gid / Holder.SCALE);
        out[6 * gid + 2] = Holder.seed;
        out[6 * gid + 3] = SIGNED[gid & 3];
        out[6 * gid + 4] = NAMES[gid % 3] == null ? -1 : NAMES[gid % 3].length();
        out[6 * gid + 5] = mutable + untouched;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new long[6 * RANGE]};
    }
}
