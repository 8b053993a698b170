// Parsing and printing of every kind of number.
package jtests.jdk;

import jtests.support.ArgumentsTester;

public class NumberTextTest extends ArgumentsTester {
    private static final int RANGE = 16;

    public static void run(long[] out, int gid) {
        long big = gid * 0x9e3779b97f4a7c15L;
        double real = Math.scalb(1 + gid / 7.0, 40 * gid - 300);
        out[6 * gid] = Long.parseLong(Long.toString(big)) + Long.toUnsignedString(big).hashCode();
        out[6 * gid + 1] = (Long.toHexString(big) + Integer.toBinaryString(gid) + Long.toString(big, 7)).hashCode();
        out[6 * gid + 2] = (real + " " + (float) (gid / 3.0) + " " + big + (char) (0xf8 + gid) + (byte) big).hashCode();
        out[6 * gid + 3] = Double.doubleToLongBits(Double.parseDouble(Double.toString(real)));
        out[6 * gid + 4] = Float.floatToIntBits(Float.parseFloat(gid + ".25e-3"));
        out[6 * gid + 5] = Integer.parseInt(gid == 11 ? "12x" : "-" + gid) + Integer.decode("0x1F");
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[6 * RANGE]});
    }
}
