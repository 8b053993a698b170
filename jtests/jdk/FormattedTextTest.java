// String.format, with flags, widths and the rounding of decimal digits.
package jtests.jdk;

import java.util.Locale;
import jtests.support.ArgumentsTester;

public class FormattedTextTest extends ArgumentsTester {
    private static final int RANGE = 16;

    static final double[] REALS = {
        0, -0.0, 0.005, 9.995, 0.125, -999.9996, 1234567.891, 1e-7, 2.5e15, 4.9e-324, 1.0005, 0.00096,
        Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, -1e21
    };

    public static void run(long[] out, int gid) {
        double x = REALS[gid];
        long n = (gid - 7) * (1L << 3 * gid);
        out[5 * gid] = String.format("%f|%.2f|%.0f|%,12.3f|%+09.1f|% f", x, x, x, x, x, (float) x).hashCode();
        out[5 * gid + 1] = String.format(Locale.ROOT, "%e|%.0e|%-12.2e|", x, x, x).hashCode();
        out[5 * gid + 2] = String.format("%d|%,d|%05d|%-4d|%+d", n, n, gid - 7, (byte) n, Long.MIN_VALUE).hashCode();
        out[5 * gid + 3] = "%x|%04X|%x|%2$d%%%n".formatted(n, (short) n, (int) n).hashCode();
        out[5 * gid + 4] = String.format("%s|%6.2s|%-3c|%b|%b", null, "text" + gid, 'c', gid < 4, "").hashCode();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[5 * RANGE]});
    }
}
