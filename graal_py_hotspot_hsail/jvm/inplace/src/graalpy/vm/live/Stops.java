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
        long at = Raw.getLong(workspace, Layout.LOG_TOP());
        Raw.putLong(workspace, Layout.LOG_TOP(), at + ENTRY_SIZE);
        Raw.putByte(workspace, Layout.STOPPED() + Layout.indexInBatch(), (byte) 1);
        Raw.putLong(workspace, at, Layout.fixed(Layout.FIRST()) + Layout.indexInBatch() << 32 | header);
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
        long end = Raw.getLong(workspace, Layout.LOG_TOP());
        for (long entry = Layout.fixed(Layout.LOG()); entry < end; entry += ENTRY_SIZE) {
            long references = Raw.getLong(workspace, entry) & (1 << VALUES_PER_ENTRY) - 1;
            for (; references != 0; references &= references - 1) {
                long at = entry + 8 + 8L * Long.numberOfTrailingZeros(references);
                Raw.putLong(workspace, at, handleOf(Layout.objectAt(Raw.getLong(workspace, at))));
            }
        }
        for (long link; (link = Raw.getLong(workspace, Layout.UNSCANNED())) != 0; ) {
            Object object = Layout.objectAt(Layout.addressOf(workspace) + 8 * link);
            int mark = Raw.getInt(object, 0);
            Raw.putLong(workspace, Layout.UNSCANNED(), mark >>> Layout.linkShift());
            int shape = (mark & (1 << Layout.linkShift()) - 1) >> Layout.shapeShift();
            exportFields(object, Raw.getLong(workspace, Layout.SLOTS() + 8L * shape));
        }
    }

    private static void exportFields(Object object, long references) {
        boolean isArray = references == ALL_REFERENCES;
        int count = isArray ? Natives.length(object) : Long.bitCount(references);
        for (int index = 0; index < count; index++, references &= references - 1) {
            long at = isArray
                    ? Layout.referencesOffset() + (long) index * Layout.referenceSize()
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
            long offset = Layout.addressOf(object) - Layout.addressOf(workspace);
            int mark = Raw.getInt(object, 0);
            if ((mark & SEEN) == 0) {
                Raw.putInt(object, 0, mark | SEEN | (int) Raw.getLong(workspace, Layout.UNSCANNED()) << Layout.linkShift());
                Raw.putLong(workspace, Layout.UNSCANNED(), offset / 8);
            }
            return (int) offset;
        }
        long index = Raw.getLong(workspace, Layout.OUT_COUNT());
        Raw.putLong(workspace, Layout.OUT_COUNT(), index + 1);
        long element = Layout.fixed(Layout.OUT()) + Layout.referencesOffset() + index * Layout.referenceSize();
        Raw.putReference(null, element, object);
        if (Layout.fixed(Layout.CARD_TABLE()) != 0) {
            Raw.putByte(null, Layout.fixed(Layout.CARD_TABLE()) + (element >>> Layout.cardShift()), (byte) 0);
        }
        return (int) (2 * index + 1);
    }

    static boolean isScratch(Object object) {
        long offset = Layout.addressOf(object) - Layout.addressOf(Raw.heap());
        return offset >= 0 & offset < Layout.fixed(Layout.SIZE());
    }
}
