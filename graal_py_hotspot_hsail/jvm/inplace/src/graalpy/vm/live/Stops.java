package graalpy.vm.live;

import graalpy.api.OutOfLine;
import graalpy.api.Raw;

/**
 * Writes the log of the frames that stop, and makes it safe to read after a collection.
 *
 * <p>A workspace belongs to one thread, on which calls run one lane at a time. So nothing here races.
 */
final class Stops {
    private static final int ENTRY_SIZE = 64;
    private static final int VALUES_PER_ENTRY = 7;
    private static final int SEEN = 4;
    private static final long ALL_REFERENCES = -1;

    private Stops() {}

    /** Adds an entry. The low bits of its header say which of the values are references. */
    @OutOfLine
    static void log(long header, long a, long b, long c, long d, long e, long f, long g) {
        Object workspace = Raw.heap();
        long at = Raw.getLong(workspace, LiveLayout.LOG_TOP());
        Raw.putLong(workspace, LiveLayout.LOG_TOP(), at + ENTRY_SIZE);
        Raw.putByte(workspace, LiveLayout.STOPPED() + LiveLayout.indexInBatch(), (byte) 1);
        Raw.putLong(workspace, at, LiveLayout.fixed(LiveLayout.FIRST()) + LiveLayout.indexInBatch() << 32 | header);
        Raw.putLong(workspace, at + 8, a);
        Raw.putLong(workspace, at + 16, b);
        Raw.putLong(workspace, at + 24, c);
        Raw.putLong(workspace, at + 32, d);
        Raw.putLong(workspace, at + 40, e);
        Raw.putLong(workspace, at + 48, f);
        Raw.putLong(workspace, at + 56, g);
    }

    /** Replaces each address in the log, and in the new objects that it leads to, by a handle. */
    static void export() {
        Object workspace = Raw.heap();
        long end = Raw.getLong(workspace, LiveLayout.LOG_TOP());
        for (long entry = LiveLayout.fixed(LiveLayout.LOG()); entry < end; entry += ENTRY_SIZE) {
            long references = Raw.getLong(workspace, entry) & (1 << VALUES_PER_ENTRY) - 1;
            for (; references != 0; references &= references - 1) {
                long at = entry + 8 + 8L * Long.numberOfTrailingZeros(references);
                Raw.putLong(workspace, at, handleOf(LiveLayout.objectAt(Raw.getLong(workspace, at))));
            }
        }
        for (long link; (link = Raw.getLong(workspace, LiveLayout.UNSCANNED())) != 0; ) {
            Object object = LiveLayout.objectAt(LiveLayout.addressOf(workspace) + 8 * link);
            int mark = Raw.getInt(object, 0);
            Raw.putLong(workspace, LiveLayout.UNSCANNED(), mark >>> LiveLayout.linkShift());
            int shape = (mark & (1 << LiveLayout.linkShift()) - 1) >> LiveLayout.shapeShift();
            exportFields(object, Raw.getLong(workspace, LiveLayout.SLOTS() + 8L * shape));
        }
    }

    private static void exportFields(Object object, long references) {
        boolean isArray = references == ALL_REFERENCES;
        int count = isArray ? Natives.length(object) : Long.bitCount(references);
        for (int index = 0; index < count; index++, references &= references - 1) {
            long at = isArray
                    ? LiveLayout.referencesOffset() + (long) index * LiveLayout.referenceSize()
                    : 4L * Long.numberOfTrailingZeros(references);
            Raw.putInt(object, at, handleOf(Raw.getReference(object, at)));
        }
    }

    /**
     * Returns 0 for null, an even handle for a new object and an odd one for an object of the JVM's.
     *
     * <p>The first is the object's offset in the workspace. It joins a list of those to scan, which
     * is linked through their mark words. The second numbers an element of an array that is young,
     * or whose card is marked here, so that the collector finds the reference and keeps it right.
     */
    @OutOfLine
    private static int handleOf(Object object) {
        Object workspace = Raw.heap();
        if (object == null) {
            return 0;
        }
        if (isScratch(object)) {
            long offset = LiveLayout.addressOf(object) - LiveLayout.addressOf(workspace);
            int mark = Raw.getInt(object, 0);
            if ((mark & SEEN) == 0) {
                Raw.putInt(object, 0, mark | SEEN | (int) Raw.getLong(workspace, LiveLayout.UNSCANNED()) << LiveLayout.linkShift());
                Raw.putLong(workspace, LiveLayout.UNSCANNED(), offset / 8);
            }
            return (int) offset;
        }
        long index = Raw.getLong(workspace, LiveLayout.OUT_COUNT());
        Raw.putLong(workspace, LiveLayout.OUT_COUNT(), index + 1);
        long element = LiveLayout.fixed(LiveLayout.OUT()) + LiveLayout.referencesOffset() + index * LiveLayout.referenceSize();
        Raw.putReference(null, element, object);
        if (LiveLayout.fixed(LiveLayout.CARD_TABLE()) != 0) {
            Raw.putByte(null, LiveLayout.fixed(LiveLayout.CARD_TABLE()) + (element >>> LiveLayout.cardShift()), (byte) 0);
        }
        return (int) (2 * index + 1);
    }

    static boolean isScratch(Object object) {
        long offset = LiveLayout.addressOf(object) - LiveLayout.addressOf(Raw.heap());
        return offset >= 0 & offset < LiveLayout.fixed(LiveLayout.SIZE());
    }
}
