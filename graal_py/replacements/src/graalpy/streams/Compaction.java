package graalpy.streams;

import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

/**
 * A compaction holds the one primitive of a work-item, if that has passed its filters. On a GPU, the
 * launch's values are then packed at the start of an array, so that only they travel.
 *
 * <p>The values of a wavefront lie together, in order. Its <i>mark</i> says where they start, in
 * the high half, and which lanes they belong to, in the low half.
 */
final class Compaction extends Sink {
    private final int shape;
    private boolean isKept;
    private long bits;

    Compaction(int shape) {
        this.shape = shape;
    }

    @Override
    boolean accept(Value value) {
        isKept = true;
        bits = shape == INT ? value.asInt() : shape == LONG ? value.asLong() : Double.doubleToRawLongBits(value.asDouble());
        return false;
    }

    /** Stores the values of a wavefront, all of whose work-items must call this. */
    void store(Object values, long[] marks, int workItem) {
        int lane = workItem & Partial.LANES - 1;
        int kept = (int) ballot(isKept);
        long start = 0;
        if (lane == 0 && kept != 0) {
            start = claim(Integer.bitCount(kept));
            marks[workItem / Partial.LANES] = start << Integer.SIZE | Integer.toUnsignedLong(kept);
        }
        int place = (int) Partial.shuffle(start, 0) + Integer.bitCount(kept & (1 << lane) - 1);
        if (isKept) {
            Value.ofBits(bits, shape).storeInto(values, place);
        }
    }

    // Only a kernel on a mirror has these.

    private static native long ballot(boolean vote);

    /** Adds to the number of values that the launch has kept, and returns the old one. */
    private static native long claim(long count);
}
