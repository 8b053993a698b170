// Short-lived objects that never escape, including ones merged at a branch and carried by a loop.
package jtests.objects;

import static jtests.support.Inputs.doublesIn;

import jtests.support.ArgumentsTester;

public class LocalVectorsTest extends ArgumentsTester {
    public static final int RANGE = 200;

    static final class Vec {
        final double x, y;

        Vec(double x, double y) {
            this.x = x;
            this.y = y;
        }

        Vec plus(Vec o) {
            return new Vec(x + o.x, y + o.y);
        }

        Vec times(double k) {
            return new Vec(x * k, y * k);
        }
    }

    public static void run(double[] in, double[] out, int gid) {
        Vec v = new Vec(in[gid], in[gid + 1]);
        Vec sum = v.x < v.y ? v : new Vec(v.y, -v.x);
        for (int i = 0; i < gid % 6; i++) sum = sum.times(0.75).plus(v);
        out[3 * gid] = sum.x;
        out[3 * gid + 1] = sum.y;
        out[3 * gid + 2] = sum == v ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {doublesIn(RANGE + 1, -5, 5, 1), new double[3 * RANGE]};
    }
}
