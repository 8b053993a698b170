// Virtual, inherited, super, private and covariant (bridge) calls pick the right body.
package jtests.objects;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class VirtualCallsTest extends ArgumentsTester {
    public static final int RANGE = 128;

    static class A {
        int value(int x) {
            return x + secret();
        }

        private int secret() {
            return 1;
        }

        A self() {
            return this;
        }

        int twice(int x) {
            return value(value(x));
        }
    }

    static class B extends A {
        @Override
        int value(int x) {
            return super.value(x) * 3;
        }

        int secret() {
            return 100;
        }

        @Override
        B self() {
            return new C();
        }
    }

    static class C extends B {}

    static final class D extends C {
        @Override
        int value(int x) {
            return super.value(x) - secret();
        }
    }

    public static void run(int[] in, int[] out, int gid) {
        int kind = in[gid] & 3;
        A o = kind == 0 ? new A() : kind == 1 ? new B() : kind == 2 ? new C() : new D();
        out[3 * gid] = o.value(in[gid]);
        out[3 * gid + 1] = o.twice(gid);
        out[3 * gid + 2] = o.self().value(gid);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE, 1), new int[3 * RANGE]};
    }
}
