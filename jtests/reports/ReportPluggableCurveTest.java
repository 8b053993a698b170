// A helper applies a function passed as an interface: a named class, an anonymous class or a lambda.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportPluggableCurveTest extends ArgumentsTester {
    public static final int RANGE = 90;

    interface Curve {
        float at(float x);
    }

    static final class Square implements Curve {
        public float at(float x) {
            return x * x;
        }
    }

    static void reshape(float[] row, Curve curve) {
        for (int k = 0; k < row.length; k++) row[k] = curve.at(row[k]);
    }

    public static void run(float[][] rows, float gain, int gid) {
        Curve curve;
        if (gid % 3 == 0) {
            curve = new Square();
        } else if (gid % 3 == 1) {
            curve = new Curve() {
                public float at(float x) {
                    return x / (gain + Math.abs(x));
                }
            };
        } else {
            curve = x -> x * gain + gid;
        }
        reshape(rows[gid], curve);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        float[][] rows = new float[RANGE][4];
        for (int i = 0; i < RANGE; i++) for (int k = 0; k < 4; k++) rows[i][k] = (i - 45) * 0.3f + k;
        return new Object[] {rows, 1.7f};
    }
}
