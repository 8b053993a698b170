// System.arraycopy with overlap in both directions, zero length and elements of each size.
package jtests.objects;

import static jtests.support.Inputs.bytes;
import static jtests.support.Inputs.chars;
import static jtests.support.Inputs.doublesIn;
import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class ArrayCopyTest extends ArgumentsTester {
    public static final int RANGE = 125;

    public static void run(byte[] b, char[] c, int[] i, double[] d, int[] out, int gid) {
        int base = 9 * gid, from = gid % 5, to = gid / 5 % 5, length = gid / 25 + (gid & 1);
        System.arraycopy(b, base + from, b, base + to, length);
        System.arraycopy(c, base + from, c, base + to, length);
        System.arraycopy(i, base + from, i, base + to, length);
        System.arraycopy(d, base + from, d, base + to, length);
        Object[] references = new Object[9];
        for (int k = 0; k < 9; k++) references[k] = new byte[k];
        System.arraycopy(references, from, references, to, length);
        for (Object r : references) out[gid] = out[gid] * 9 + ((byte[]) r).length;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {bytes(9 * RANGE, 1), chars(9 * RANGE, 2), ints(9 * RANGE, 3),
                doublesIn(9 * RANGE, -1, 1, 4), new int[RANGE]};
    }
}
