// Compound interest in BigDecimal, with rounding, parsing and printing.
package jtests.jdk;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import jtests.support.ArgumentsTester;

public class DecimalInterestTest extends ArgumentsTester {
    private static final int RANGE = 6;

    public static void run(long[] out, int gid) {
        BigDecimal balance = new BigDecimal("1234.56").add(BigDecimal.valueOf(gid, 1));
        BigDecimal rate = new BigDecimal("0.0375").divide(BigDecimal.valueOf(12), MathContext.DECIMAL64);
        for (int month = 0; month < 3; month++) {
            balance = balance.add(balance.multiply(rate)).setScale(2, RoundingMode.HALF_EVEN);
        }
        out[4 * gid] = balance.toString().hashCode();
        out[4 * gid + 1] = balance.pow(4).stripTrailingZeros().toPlainString().hashCode();
        out[4 * gid + 2] = balance.compareTo(new BigDecimal(1246.3));
        out[4 * gid + 3] = BigDecimal.ONE.divide(BigDecimal.valueOf(gid + 4)).scale();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
