// this(...), super(...) and field initialisers run in order; an override sees its fields still zero.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class ConstructorOrderTest extends ArgumentsTester {
    public static final int RANGE = 70;

    static class Base {
        int trace = 1;
        final int early;

        Base(int v) {
            trace = trace * 10 + 2;
            early = peek() + v;
        }

        int peek() {
            return -1;
        }
    }

    static final class Derived extends Base {
        int own = 40;
        { trace = trace * 10 + 3; }

        Derived(int v) {
            this(v, v + 1);
            trace = trace * 10 + 5;
        }

        Derived(int v, int w) {
            super(v * w);
            own += w;
            trace = trace * 10 + 4;
        }

        @Override
        int peek() {
            return own;
        }

        final class Inner {
            int sum(int v) {
                return own + early + v;
            }
        }
    }

    public static void run(int[] out, int gid) {
        Derived d = gid % 2 == 0 ? new Derived(gid) : new Derived(gid, 3);
        out[4 * gid] = d.trace;
        out[4 * gid + 1] = d.early;
        out[4 * gid + 2] = d.peek();
        out[4 * gid + 3] = d.new Inner().sum(gid);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new int[4 * RANGE]};
    }
}
