// Record accessors, a compact constructor and the generated equals, hashCode and toString.
package jtests.objects;

import static jtests.support.Inputs.intsIn;

import jtests.support.ArgumentsTester;

public class RecordsTest extends ArgumentsTester {
    public static final int RANGE = 100;

    record Span(int low, long high) {
        Span {
            if (high < low) high = low;
        }
    }

    record Sample(Span span, double weight) {}

    public static void run(int[] in, double[] weights, long[] out, int gid) {
        Span a = new Span(in[gid], in[gid + 1]), b = new Span(in[gid + 1], in[gid + 2]);
        Sample s = new Sample(a, weights[gid % 4]),
               t = new Sample(new Span(a.low(), a.high()), weights[gid / 4 % 4]);
        out[7 * gid] = a.low();
        out[7 * gid + 1] = a.high();
        out[7 * gid + 2] = a.equals(b) ? 1 : 0;
        out[7 * gid + 3] = s.equals(t) ? 1 : 0;
        out[7 * gid + 4] = s.equals(a) ? 1 : 0;
        out[7 * gid + 5] = s.hashCode();
        out[7 * gid + 6] = a.toString().hashCode();
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {
                intsIn(RANGE + 2, -1, 2, 1), new double[] {0.0, -0.0, Double.NaN, 2.5}, new long[7 * RANGE]};
    }
}
