// exp, sin, cos and log of doubles keep double accuracy; a detour through float is off by millions of ulps.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportFullPrecisionTest extends ArgumentsTester {
    public static final int RANGE = 300;
    public static final int ULPS = 2;

    public static void run(double[] t, double[] decay, double[] sine, double[] cosine, double[] logs, int gid) {
        double x = t[gid];
        decay[gid] = Math.exp(-x);
        sine[gid] = Math.sin(x);
        cosine[gid] = Math.cos(x);
        logs[gid] = Math.log(x);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    @Override
    protected int ulpsDelta() {
        return strictMathEnabled() ? 0 : ULPS;
    }

    public static Object[] args() {
        double[] t = new double[RANGE];
        for (int i = 0; i < RANGE; i++) t[i] = 0.001 + i * i / 173.0;
        return new Object[] {t, new double[RANGE], new double[RANGE], new double[RANGE], new double[RANGE]};
    }
}
