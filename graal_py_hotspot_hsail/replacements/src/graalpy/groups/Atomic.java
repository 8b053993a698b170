package graalpy.groups;

/**
 * Takes the place of {@code graal_py.api.Atomic} in a kernel. Reading an element makes Java's checks,
 * and the compiler then drops the read. HSAIL has no atomics on floats, so those work on the bits.
 */
final class Atomic {
    private static final int ADD = 0, MIN = 1, MAX = 2;

    private Atomic() {}

    static int getAndAdd(int[] array, int index, int value) {
        int checked = array[index];
        return add(array, index, value);
    }

    static int getAndMin(int[] array, int index, int value) {
        int checked = array[index];
        return min(array, index, value);
    }

    static int getAndMax(int[] array, int index, int value) {
        int checked = array[index];
        return max(array, index, value);
    }

    static int getAndSet(int[] array, int index, int value) {
        int checked = array[index];
        return exchange(array, index, value);
    }

    static boolean compareAndSet(int[] array, int index, int expected, int value) {
        int checked = array[index];
        return compareAndExchange(array, index, expected, value) == expected;
    }

    static long getAndAdd(long[] array, int index, long value) {
        long checked = array[index];
        return add(array, index, value);
    }

    static long getAndMin(long[] array, int index, long value) {
        long checked = array[index];
        return min(array, index, value);
    }

    static long getAndMax(long[] array, int index, long value) {
        long checked = array[index];
        return max(array, index, value);
    }

    static long getAndSet(long[] array, int index, long value) {
        long checked = array[index];
        return exchange(array, index, value);
    }

    static boolean compareAndSet(long[] array, int index, long expected, long value) {
        long checked = array[index];
        return compareAndExchange(array, index, expected, value) == expected;
    }

    static float getAndAdd(float[] array, int index, float value) {
        return update(array, index, value, ADD);
    }

    static float getAndMin(float[] array, int index, float value) {
        return update(array, index, value, MIN);
    }

    static float getAndMax(float[] array, int index, float value) {
        return update(array, index, value, MAX);
    }

    static float getAndSet(float[] array, int index, float value) {
        float checked = array[index];
        return Float.intBitsToFloat(exchange(array, index, Float.floatToRawIntBits(value)));
    }

    static boolean compareAndSet(float[] array, int index, float expected, float value) {
        float checked = array[index];
        int bits = Float.floatToRawIntBits(expected);
        return compareAndExchange(array, index, bits, Float.floatToRawIntBits(value)) == bits;
    }

    static double getAndAdd(double[] array, int index, double value) {
        return update(array, index, value, ADD);
    }

    static double getAndMin(double[] array, int index, double value) {
        return update(array, index, value, MIN);
    }

    static double getAndMax(double[] array, int index, double value) {
        return update(array, index, value, MAX);
    }

    static double getAndSet(double[] array, int index, double value) {
        double checked = array[index];
        return Double.longBitsToDouble(exchange(array, index, Double.doubleToRawLongBits(value)));
    }

    static boolean compareAndSet(double[] array, int index, double expected, double value) {
        double checked = array[index];
        long bits = Double.doubleToRawLongBits(expected);
        return compareAndExchange(array, index, bits, Double.doubleToRawLongBits(value)) == bits;
    }

    private static float update(float[] array, int index, float value, int way) {
        float checked = array[index];
        int old;
        int found = 0;
        do {
            old = found;
            float seen = Float.intBitsToFloat(old);
            float next = way == ADD ? seen + value : way == MIN ? Math.min(seen, value) : Math.max(seen, value);
            found = compareAndExchange(array, index, old, Float.floatToRawIntBits(next));
        } while (found != old);
        return Float.intBitsToFloat(old);
    }

    private static double update(double[] array, int index, double value, int way) {
        double checked = array[index];
        long old;
        long found = 0;
        do {
            old = found;
            double seen = Double.longBitsToDouble(old);
            double next = way == ADD ? seen + value : way == MIN ? Math.min(seen, value) : Math.max(seen, value);
            found = compareAndExchange(array, index, old, Double.doubleToRawLongBits(next));
        } while (found != old);
        return Double.longBitsToDouble(old);
    }

    private static native int add(Object array, int index, int value);
    private static native long add(Object array, int index, long value);
    private static native int min(Object array, int index, int value);
    private static native long min(Object array, int index, long value);
    private static native int max(Object array, int index, int value);
    private static native long max(Object array, int index, long value);
    private static native int exchange(Object array, int index, int value);
    private static native long exchange(Object array, int index, long value);
    private static native int compareAndExchange(Object array, int index, int expected, int value);
    private static native long compareAndExchange(Object array, int index, long expected, long value);
}
