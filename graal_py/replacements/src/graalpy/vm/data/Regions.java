package graalpy.vm.data;

/**
 * Holds a launch's copies of the JVM's native memory. The host sets the fields before each launch.
 *
 * <p>Buffers and segments keep the JVM's own addresses, since a program can see those.
 */
final class Regions {
    /** The JVM's address of each region, in rising order. */
    static long[] starts;
    static Object[] copies;
    /** The distance from an offset in each copy to the JVM's address. It keeps the alignment. */
    static long[] shifts;

    private Regions() {}

    /** Returns the region of an address, which is within the bounds of some buffer or segment. */
    static int find(long address) {
        int first = 0;
        for (int count = starts.length; count > 1; count -= count >> 1) {
            int middle = first + (count >> 1);
            first = starts[middle] <= address ? middle : first;
        }
        return first;
    }
}
