package graalpy.streams;

/**
 * A partial is a sink that holds what one work-item has folded: a count and up to two words. On a
 * GPU, the partials of a work-group are combined before any result is stored, so that few travel.
 */
abstract class Partial extends Sink {
    /** All the groups of a launch are full, and have this size. */
    static final int GROUP_SIZE = 128;
    static final int LANES = 32;
    private static final int WORDS = 3;

    long count;

    abstract long firstWord();

    abstract long secondWord();

    /** Takes in the words of another work-item's partial. */
    abstract void merge(long first, long second);

    /**
     * Combines the partials of a group, all of whose work-items must call this. Returns true in the
     * one that then has the whole. Each wavefront goes by shuffles, and they meet in group memory.
     */
    final boolean combineGroup(int workItem) {
        int local = workItem & GROUP_SIZE - 1;
        int lane = local & LANES - 1;
        for (int distance = LANES / 2; distance > 0; distance >>= 1) {
            int other = lane ^ distance;
            long items = shuffle(count, other), first = shuffle(firstWord(), other), second = shuffle(secondWord(), other);
            if (lane < distance) {
                count += items;
                merge(first, second);
            }
        }
        int length = WORDS * GROUP_SIZE / LANES;
        if (lane == 0) {
            int start = WORDS * (local / LANES);
            share(length, start, count);
            share(length, start + 1, firstWord());
            share(length, start + 2, secondWord());
        }
        barrier();
        for (int start = WORDS; local == 0 && start < length; start += WORDS) {
            count += shared(length, start);
            merge(shared(length, start + 1), shared(length, start + 2));
        }
        return local == 0;
    }

    // Only a kernel on a mirror has these. The group has one array of words, whose length is a constant.

    static native long shuffle(long value, int lane);

    private static native void share(int length, int index, long value);

    private static native long shared(int length, int index);

    private static native void barrier();
}
