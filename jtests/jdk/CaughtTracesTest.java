// A caught exception's stack trace, cause and suppressed exceptions.
package jtests.jdk;

import jtests.support.ArgumentsTester;

public class CaughtTracesTest extends ArgumentsTester {
    private static final int RANGE = 6;

    static class Refused extends RuntimeException {
        Refused(String message, Throwable cause) {
            super(message, cause);
        }
    }

    static int descend(int depth) {
        try {
            return depth == 0 ? 1 / depth : descend(depth - 1) + 1;
        } catch (ArithmeticException error) {
            throw new Refused("at the bottom", error);
        }
    }

    public static void run(long[] out, int gid) {
        try (AutoCloseable resource = () -> { throw new IllegalStateException("closing"); }) {
            descend(gid);
        } catch (Exception error) {
            StackTraceElement[] frames = error.getStackTrace();
            out[3 * gid] = (frames[0] + " " + frames[gid + 1].getMethodName()).hashCode();
            out[3 * gid + 1] = error.getCause().getStackTrace()[0].getLineNumber();
            out[3 * gid + 2] = (error + " " + error.getCause() + " " + error.getSuppressed()[0]).hashCode();
        }
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[3 * RANGE]});
    }
}
