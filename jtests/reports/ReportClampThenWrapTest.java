// A conditional expression as a constructor argument: the object is uninitialised across a control-flow merge.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportClampThenWrapTest extends ArgumentsTester {
    public static final int RANGE = 100;

    static final class Percent {
        final short tenths;

        Percent(double share) {
            tenths = (short) (share * 1000);
        }
    }

    public static void run(double[] shares, short[] stored, int gid) {
        double s = shares[gid];
        Percent capped = new Percent(s > 1 ? 1 : s < 0 ? 0 : s);
        Percent chosen = gid % 3 == 0 ? new Percent(s < 0 ? -s : s) : capped;
        stored[gid] = (short) (capped.tenths + 2 * chosen.tenths);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        double[] shares = new double[RANGE];
        for (int i = 0; i < RANGE; i++) shares[i] = (i - 25) / 48.0;
        return new Object[] {shares, new short[RANGE]};
    }
}
