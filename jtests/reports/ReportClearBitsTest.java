// Bitwise complement of int, long, byte and char values, alone and under a mask.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportClearBitsTest extends ArgumentsTester {
    public static final int RANGE = 70;

    public static void run(int[] words, long[] masks, byte[] small, char[] units, int gid) {
        int before = words[gid];
        words[gid] = ~before ^ (~small[gid] & ~units[gid]);
        masks[gid] = ~masks[gid] & ~(1L << gid);
        small[gid] = (byte) ~small[gid];
        units[gid] = (char) ~before;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] words = new int[RANGE];
        long[] masks = new long[RANGE];
        byte[] small = new byte[RANGE];
        char[] units = new char[RANGE];
        for (int i = 0; i < RANGE; i++) {
            words[i] = i * 0x3C6EF35F;
            masks[i] = i * 0x0123456789ABCDEFL;
            small[i] = (byte) (i * 37);
            units[i] = (char) (i * 997);
        }
        return new Object[] {words, masks, small, units};
    }
}
