// Parameters are reassigned, and one local slot holds an int, a float, then half of a long or a double.
package jtests.core;

import static jtests.support.Inputs.intsIn;

import jtests.support.ArgumentsTester;

public class ReusedSlotsTest extends ArgumentsTester {
    public static final int RANGE = 100;

    static float floats(float a, float b, float c) {
        a += c;
        b *= a;
        c -= b;
        return a + b / c;
    }

    static double doubles(double a, double b) {
        a -= b;
        b *= a;
        return a / b;
    }

    static double straddling(int n, double a) {
        a *= n;
        return a + n;
    }

    static long wides(long a, long b) {
        a ^= b << 7;
        b -= a;
        return a * b;
    }

    static double scopes(int n) {
        double sum = 0;
        if (n % 2 == 0) {
            int i = n * 3;
            float f = i / 7f;
            sum += f + i;
        } else {
            long l = (long) n << 33;
            sum -= l;
        }
        for (int k = 0; k < n % 3; k++) {
            if (k == 0) {
                double d = sum / 3;
                sum += d;
            } else {
                float f = k;
                long l = n;
                sum *= f + l;
            }
        }
        return sum;
    }

    public static void run(int[] in, double[] out, int gid) {
        int x = in[gid];
        out[5 * gid] = floats(x, 0.3f, gid);
        out[5 * gid + 1] = doubles(x, 0.7);
        out[5 * gid + 2] = straddling(x, 1.1);
        out[5 * gid + 3] = wides(x, gid);
        out[5 * gid + 4] = scopes(x);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(RANGE, 0, 1000, 1), new double[5 * RANGE]};
    }
}
