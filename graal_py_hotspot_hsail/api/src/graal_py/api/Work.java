package graal_py.api;

import graal_py.groups.WorkItem;

/**
 * Tells a work-item where it is in its range, and lets it work with the others of its group.
 *
 * <p>A dimension is 0, 1 or 2. In one that the range does not have, each id is 0 and each size is 1.
 * On a JVM, the methods throw {@link IllegalStateException} outside {@link Range#forEach}.
 */
public final class Work {
    private Work() {}

    /** Returns this work-item's place in the range. */
    public static int globalId(int dimension) {
        return WorkItem.current().globalId(dimension);
    }

    /** Returns the size of the range. */
    public static int globalSize(int dimension) {
        return WorkItem.current().shape().size(dimension);
    }

    /** Returns this work-item's place in its group. */
    public static int localId(int dimension) {
        return globalId(dimension) % localSize(dimension);
    }

    /** Returns the size of a group. */
    public static int localSize(int dimension) {
        return WorkItem.current().shape().groupSize(dimension);
    }

    /** Returns the place of this work-item's group among the groups. */
    public static int groupId(int dimension) {
        return globalId(dimension) / localSize(dimension);
    }

    /** Returns the number of groups. */
    public static int groupCount(int dimension) {
        return globalSize(dimension) / localSize(dimension);
    }

    /**
     * Waits until all the work-items of the group have come here, and then lets each see what the
     * others wrote before. A work-item that has ended with an exception no longer counts.
     */
    public static void barrier() {
        WorkItem.current().barrier();
    }

    /**
     * Returns an array that the work-items of the group share, and that starts as zeros. Each call
     * site has one array for each group, so calling it again gives the same one.
     */
    public static float[] groupFloats(int length) {
        return (float[]) WorkItem.current().groupArray(float.class, length);
    }

    /** Returns a group's array of bytes, as {@link #groupFloats} does. */
    public static byte[] groupBytes(int length) {
        return (byte[]) WorkItem.current().groupArray(byte.class, length);
    }

    /** Returns a group's array of shorts, as {@link #groupFloats} does. */
    public static short[] groupShorts(int length) {
        return (short[]) WorkItem.current().groupArray(short.class, length);
    }

    /** Returns a group's array of ints, as {@link #groupFloats} does. */
    public static int[] groupInts(int length) {
        return (int[]) WorkItem.current().groupArray(int.class, length);
    }

    /** Returns a group's array of longs, as {@link #groupFloats} does. */
    public static long[] groupLongs(int length) {
        return (long[]) WorkItem.current().groupArray(long.class, length);
    }

    /** Returns a group's array of doubles, as {@link #groupFloats} does. */
    public static double[] groupDoubles(int length) {
        return (double[]) WorkItem.current().groupArray(double.class, length);
    }

    /** Returns this work-item's place in its wavefront: its flattened place in the group, modulo {@link #laneCount}. */
    public static int laneId() {
        return WorkItem.current().lane();
    }

    /** Returns the number of lanes in a wavefront, which is a power of two. */
    public static int laneCount() {
        return WorkItem.LANES;
    }

    /**
     * Returns the value that another lane passes to this call, which all the lanes of the wavefront
     * must make. The lane is taken modulo {@link #laneCount}. One that has no work-item, or whose
     * work-item has ended with an exception, gives zero.
     */
    public static int shuffle(int value, int lane) {
        return (int) shuffle((long) value, lane);
    }

    /** Returns another lane's long, as {@link #shuffle(int, int)} does. */
    public static long shuffle(long value, int lane) {
        return WorkItem.current().exchange(value)[lane & WorkItem.LANES - 1];
    }

    /** Returns another lane's float, as {@link #shuffle(int, int)} does. */
    public static float shuffle(float value, int lane) {
        return Float.intBitsToFloat(shuffle(Float.floatToRawIntBits(value), lane));
    }

    /** Returns another lane's double, as {@link #shuffle(int, int)} does. */
    public static double shuffle(double value, int lane) {
        return Double.longBitsToDouble(shuffle(Double.doubleToRawLongBits(value), lane));
    }

    /** Returns a mask in which bit i is lane i's vote. All the lanes of the wavefront must make this call. */
    public static long ballot(boolean vote) {
        long mask = 0;
        for (long bit : WorkItem.current().exchange(vote ? 1L << laneId() : 0)) {
            mask |= bit;
        }
        return mask;
    }
}
