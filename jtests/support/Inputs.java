package jtests.support;

import java.util.Random;

/** Arrays of {@code n} random values. The seed decides them, so both runs of a case get the same. */
public final class Inputs {
    private Inputs() {}

    public static boolean[] booleans(int n, long seed) {
        Random random = new Random(seed);
        boolean[] values = new boolean[n];
        for (int i = 0; i < n; i++) values[i] = random.nextBoolean();
        return values;
    }

    public static byte[] bytes(int n, long seed) {
        Random random = new Random(seed);
        byte[] values = new byte[n];
        for (int i = 0; i < n; i++) values[i] = (byte) random.nextInt();
        return values;
    }

    public static char[] chars(int n, long seed) {
        Random random = new Random(seed);
        char[] values = new char[n];
        for (int i = 0; i < n; i++) values[i] = (char) random.nextInt();
        return values;
    }

    public static short[] shorts(int n, long seed) {
        Random random = new Random(seed);
        short[] values = new short[n];
        for (int i = 0; i < n; i++) values[i] = (short) random.nextInt();
        return values;
    }

    public static int[] ints(int n, long seed) {
        Random random = new Random(seed);
        int[] values = new int[n];
        for (int i = 0; i < n; i++) values[i] = random.nextInt();
        return values;
    }

    public static long[] longs(int n, long seed) {
        Random random = new Random(seed);
        long[] values = new long[n];
        for (int i = 0; i < n; i++) values[i] = random.nextLong();
        return values;
    }

    /** Any bit pattern, so every exponent is as likely as any other. */
    public static float[] anyFloats(int n, long seed) {
        Random random = new Random(seed);
        float[] values = new float[n];
        for (int i = 0; i < n; i++) values[i] = Float.intBitsToFloat(random.nextInt());
        return values;
    }

    /** Any bit pattern, so every exponent is as likely as any other. */
    public static double[] anyDoubles(int n, long seed) {
        Random random = new Random(seed);
        double[] values = new double[n];
        for (int i = 0; i < n; i++) values[i] = Double.longBitsToDouble(random.nextLong());
        return values;
    }

    /** From {@code low} up to, but not including, {@code high}. */
    public static int[] intsIn(int n, int low, int high, long seed) {
        Random random = new Random(seed);
        int[] values = new int[n];
        for (int i = 0; i < n; i++) values[i] = low + random.nextInt(high - low);
        return values;
    }

    /** Spread evenly between {@code low} and {@code high}. */
    public static float[] floatsIn(int n, float low, float high, long seed) {
        Random random = new Random(seed);
        float[] values = new float[n];
        for (int i = 0; i < n; i++) values[i] = low + (high - low) * random.nextFloat();
        return values;
    }

    /** Spread evenly between {@code low} and {@code high}. */
    public static double[] doublesIn(int n, double low, double high, long seed) {
        Random random = new Random(seed);
        double[] values = new double[n];
        for (int i = 0; i < n; i++) values[i] = low + (high - low) * random.nextDouble();
        return values;
    }

    /** Overwrites the start of {@code values} with the picked ones, and returns it. */
    public static int[] startingWith(int[] values, int... picked) {
        System.arraycopy(picked, 0, values, 0, picked.length);
        return values;
    }

    public static long[] startingWith(long[] values, long... picked) {
        System.arraycopy(picked, 0, values, 0, picked.length);
        return values;
    }

    public static float[] startingWith(float[] values, float... picked) {
        System.arraycopy(picked, 0, values, 0, picked.length);
        return values;
    }

    public static double[] startingWith(double[] values, double... picked) {
        System.arraycopy(picked, 0, values, 0, picked.length);
        return values;
    }
}
