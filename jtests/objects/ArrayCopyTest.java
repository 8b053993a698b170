// System.arraycopy with overlap in both directions, zero length and elements of each size.
package jtests.objects;

import java.util.Random;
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

    private static int[] ints(int n, long seed) {
        Random random = new Random(seed);
        int[] values = new int[n];
        for (int i = 0; i < n; i++) values[i] = random.nextInt();
        return values;
    }

    private static byte[] bytes(int n, long seed) {
        Random random = new Random(seed);
        byte[] values = new byte[n];
        for (int i = 0; i < n; i++) values[i] = (byte) random.nextInt();
        return values;
    }

    private static char[] chars(int n, long seed) {
        Random random = new Random(seed);
        char[] values = new char[n];
        for (int i = 0; i < n; i++) values[i] = (char) random.nextInt();
        return values;
    }

    private static double[] doublesIn(int n, double low, double high, long seed) {
        Random random = new Random(seed);
        double[] values = new double[n];
        for (int i = 0; i < n; i++) values[i] = low + (high - low) * random.nextDouble();
        return values;
    }
}
