package jtests.support;

import java.util.Random;

/**
 * Arrays of {@code n} operands, starting with those at which arithmetic tends to go wrong.
 *
 * <p>{@code edgeInts} cycles through its table, and {@code pairedEdgeInts} holds each entry for a
 * whole cycle. Side by side, their first {@code COUNT * COUNT} elements pair every edge value
 * with every other. The rest are random, both large and small. The other types work alike, and can
 * be mixed.
 */
public final class EdgeValues {
    /** The length of every table. */
    public static final int COUNT = 24;

    private static final int PAIRS = COUNT * COUNT;

    private static final int[] INTS = {0, 1, -1, 2, -2, 3, -7, 31, 32, 33, 63, 64, -33, 127, 128, -129, 255,
            32768, 65535, 16777217, 0x55555555, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
    private static final long[] LONGS = {0, 1, -1, 2, -2, 3, -7, 63, 64, -65, 0x7fffffffL, 0x80000000L,
            -0x80000000L, -0x80000001L, 0xffffffffL, 1L << 32, (1L << 32) + 1, -(1L << 32), (1L << 53) + 1,
            3037000500L, 0x5555555555555555L, Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1};
    private static final float[] FLOATS = {0f, -0f, 1f, -1f, 0.5f, -0.5f, 1.5f, -2.5f, 3f, 0.1f,
            0x1.fffffep-2f, 0x1.000002p0f, 0x1.000002p23f, 0x1p31f, -0x1p63f, 1e30f, Float.MIN_VALUE,
            -0x1.8p-140f, Float.MIN_NORMAL, Float.MAX_VALUE, -Float.MAX_VALUE, Float.POSITIVE_INFINITY,
            Float.NEGATIVE_INFINITY, Float.NaN};
    private static final double[] DOUBLES = {0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, -2.5, 3, 0.1,
            0x1.fffffffffffffp-2, 0x1.0000000000001p0, 0x1.0000000000001p52, 0x1p31, -0x1p63, 1e300,
            Double.MIN_VALUE, -0x1.8p-1060, Double.MIN_NORMAL, Double.MAX_VALUE, -Double.MAX_VALUE,
            Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};

    private EdgeValues() {}

    public static int[] edgeInts(int n) {
        return ints(n, 1);
    }

    public static int[] pairedEdgeInts(int n) {
        return ints(n, COUNT);
    }

    public static long[] edgeLongs(int n) {
        return longs(n, 1);
    }

    public static long[] pairedEdgeLongs(int n) {
        return longs(n, COUNT);
    }

    public static float[] edgeFloats(int n) {
        return floats(n, 1);
    }

    public static float[] pairedEdgeFloats(int n) {
        return floats(n, COUNT);
    }

    public static double[] edgeDoubles(int n) {
        return doubles(n, 1);
    }

    public static double[] pairedEdgeDoubles(int n) {
        return doubles(n, COUNT);
    }

    private static int[] ints(int n, int stride) {
        Random random = new Random(stride);
        int[] values = new int[n];
        for (int i = 0; i < n; i++)
            values[i] = i < PAIRS ? INTS[i / stride % COUNT] : random.nextInt() >> random.nextInt(32);
        return values;
    }

    private static long[] longs(int n, int stride) {
        Random random = new Random(stride);
        long[] values = new long[n];
        for (int i = 0; i < n; i++)
            values[i] = i < PAIRS ? LONGS[i / stride % COUNT] : random.nextLong() >> random.nextInt(64);
        return values;
    }

    private static float[] floats(int n, int stride) {
        Random random = new Random(stride);
        float[] values = new float[n];
        for (int i = 0; i < n; i++)
            values[i] = i < PAIRS ? FLOATS[i / stride % COUNT]
                                  : Math.scalb(random.nextFloat() - 0.5f, random.nextInt(40) - 10);
        return values;
    }

    private static double[] doubles(int n, int stride) {
        Random random = new Random(stride);
        double[] values = new double[n];
        for (int i = 0; i < n; i++)
            values[i] = i < PAIRS ? DOUBLES[i / stride % COUNT]
                                  : Math.scalb(random.nextDouble() - 0.5, random.nextInt(80) - 20);
        return values;
    }
}
