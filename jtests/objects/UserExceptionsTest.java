// Exceptions with fields unwind several calls, pass handlers that do not match and arrive as causes.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class UserExceptionsTest extends ArgumentsTester {
    public static final int RANGE = 120;

    static class Rejected extends Exception {
        final long code;

        Rejected(long code) {
            super("rejected");
            this.code = code;
        }
    }

    static final class TooLarge extends Rejected {
        TooLarge(long code) {
            super(code * 2);
        }
    }

    static int check(int x) throws Rejected {
        if (x % 4 == 1) throw new Rejected(x);
        if (x % 4 == 2) throw new TooLarge(x);
        return x + 1;
    }

    static int unwind(int x, int depth) throws Rejected {
        try {
            return depth == 0 ? check(x) : unwind(x, depth - 1) + 1;
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static int wrap(int x) throws Rejected {
        try {
            return unwind(x, x % 3);
        } catch (TooLarge e) {
            throw new IllegalStateException("wrapped", e);
        }
    }

    public static void run(long[] out, int gid) {
        try {
            out[gid] = wrap(gid);
        } catch (Rejected e) {
            out[gid] = -e.code - e.getMessage().length();
        } catch (RuntimeException e) {
            out[gid] = 1000 * ((Rejected) e.getCause()).code;
        }
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new long[RANGE]};
    }
}
