package graal_py.api;

import graal_py.groups.Elements;

/**
 * Updates the elements of plain arrays atomically, whether they are a group's or any others.
 *
 * <p>Each method orders memory as an access to a volatile field does. Minimum and maximum are those
 * of {@link Math}, and {@code compareAndSet} compares floats by their bits.
 */
public final class Atomic {
    private Atomic() {}

    /** Adds a value to an element, and returns what the element was. */
    public static int getAndAdd(int[] array, int index, int value) {
        return (int) Elements.INTS.getAndAdd(array, index, value);
    }

    /** Lowers an element to a value if that is less, and returns what the element was. */
    public static int getAndMin(int[] array, int index, int value) {
        int old;
        do {
            old = (int) Elements.INTS.getVolatile(array, index);
        } while (!compareAndSet(array, index, old, Math.min(old, value)));
        return old;
    }

    /** Raises an element to a value if that is greater, and returns what the element was. */
    public static int getAndMax(int[] array, int index, int value) {
        int old;
        do {
            old = (int) Elements.INTS.getVolatile(array, index);
        } while (!compareAndSet(array, index, old, Math.max(old, value)));
        return old;
    }

    /** Sets an element, and returns what it was. */
    public static int getAndSet(int[] array, int index, int value) {
        return (int) Elements.INTS.getAndSet(array, index, value);
    }

    /** Sets an element if it is as expected, and tells whether it was. */
    public static boolean compareAndSet(int[] array, int index, int expected, int value) {
        return Elements.INTS.compareAndSet(array, index, expected, value);
    }

    /** Adds a value to an element, and returns what the element was. */
    public static long getAndAdd(long[] array, int index, long value) {
        return (long) Elements.LONGS.getAndAdd(array, index, value);
    }

    /** Lowers an element to a value if that is less, and returns what the element was. */
    public static long getAndMin(long[] array, int index, long value) {
        long old;
        do {
            old = (long) Elements.LONGS.getVolatile(array, index);
        } while (!compareAndSet(array, index, old, Math.min(old, value)));
        return old;
    }

    /** Raises an element to a value if that is greater, and returns what the element was. */
    public static long getAndMax(long[] array, int index, long value) {
        long old;
        do {
            old = (long) Elements.LONGS.getVolatile(array, index);
        } while (!compareAndSet(array, index, old, Math.max(old, value)));
        return old;
    }

    /** Sets an element, and returns what it was. */
    public static long getAndSet(long[] array, int index, long value) {
        return (long) Elements.LONGS.getAndSet(array, index, value);
    }

    /** Sets an element if it is as expected, and tells whether it was. */
    public static boolean compareAndSet(long[] array, int index, long expected, long value) {
        return Elements.LONGS.compareAndSet(array, index, expected, value);
    }

    /** Adds a value to an element, and returns what the element was. */
    public static float getAndAdd(float[] array, int index, float value) {
        return (float) Elements.FLOATS.getAndAdd(array, index, value);
    }

    /** Lowers an element to a value if that is less, and returns what the element was. */
    public static float getAndMin(float[] array, int index, float value) {
        float old;
        do {
            old = (float) Elements.FLOATS.getVolatile(array, index);
        } while (!compareAndSet(array, index, old, Math.min(old, value)));
        return old;
    }

    /** Raises an element to a value if that is greater, and returns what the element was. */
    public static float getAndMax(float[] array, int index, float value) {
        float old;
        do {
            old = (float) Elements.FLOATS.getVolatile(array, index);
        } while (!compareAndSet(array, index, old, Math.max(old, value)));
        return old;
    }

    /** Sets an element, and returns what it was. */
    public static float getAndSet(float[] array, int index, float value) {
        return (float) Elements.FLOATS.getAndSet(array, index, value);
    }

    /** Sets an element if it is as expected, and tells whether it was. */
    public static boolean compareAndSet(float[] array, int index, float expected, float value) {
        return Elements.FLOATS.compareAndSet(array, index, expected, value);
    }

    /** Adds a value to an element, and returns what the element was. */
    public static double getAndAdd(double[] array, int index, double value) {
        return (double) Elements.DOUBLES.getAndAdd(array, index, value);
    }

    /** Lowers an element to a value if that is less, and returns what the element was. */
    public static double getAndMin(double[] array, int index, double value) {
        double old;
        do {
            old = (double) Elements.DOUBLES.getVolatile(array, index);
        } while (!compareAndSet(array, index, old, Math.min(old, value)));
        return old;
    }

    /** Raises an element to a value if that is greater, and returns what the element was. */
    public static double getAndMax(double[] array, int index, double value) {
        double old;
        do {
            old = (double) Elements.DOUBLES.getVolatile(array, index);
        } while (!compareAndSet(array, index, old, Math.max(old, value)));
        return old;
    }

    /** Sets an element, and returns what it was. */
    public static double getAndSet(double[] array, int index, double value) {
        return (double) Elements.DOUBLES.getAndSet(array, index, value);
    }

    /** Sets an element if it is as expected, and tells whether it was. */
    public static boolean compareAndSet(double[] array, int index, double expected, double value) {
        return Elements.DOUBLES.compareAndSet(array, index, expected, value);
    }
}
