// A masked, shifted field minus a bias is a signed int when converted to float, double or long.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportCentredSampleTest extends ArgumentsTester {
    public static final int RANGE = 256;

    public static void run(byte[] codes, char[] wide, float[] f, double[] d, long[] l, int gid) {
        int field = ((codes[gid] & 0xFF) >> 3) & 0x1F;
        f[gid] = field - 16;
        d[gid] = (wide[gid] >>> 6) - 512;
        l[gid] = (codes[gid] & 0x7F) - 100;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        byte[] codes = new byte[RANGE];
        char[] wide = new char[RANGE];
        for (int i = 0; i < RANGE; i++) {
            codes[i] = (byte) i;
            wide[i] = (char) (i * 257);
        }
        return new Object[] {codes, wide, new float[RANGE], new double[RANGE], new long[RANGE]};
    }
}
