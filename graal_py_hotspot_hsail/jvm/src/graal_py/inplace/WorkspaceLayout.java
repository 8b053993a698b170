package graal_py.inplace;

import java.util.Map;

/**
 * Says where things lie in a {@link Workspace}. The compiler is told all of it, so it is written only here.
 *
 * <p>The fixed words come first, and then the slots, the scratch area, the area for large arrays, the
 * log and the kernel's private memory. A place in the workspace is given as an offset in bytes.
 */
final class WorkspaceLayout {
    /** The fixed words, in order. The first two are zero, and stand in for the header of null. */
    enum Word {
        NULL_MARK, NULL_HUB,
        /** 0 to run work-items, 1 to export the log, and otherwise the number of a resumer. */
        SERVICE,
        /** 0, or why the slice did not begin. */
        STATUS,
        /** The work-items that are left. */
        FIRST, END,
        /** Where a resumer goes on, and whether RESULT is an exception. */
        POINT, PENDING,
        /** The thread's poll word, and how far down its stack may be at the start of a slice. */
        POLL, STACK_LIMIT,
        /** The start and the top of the scratch area, and the top at which work-items stop to empty it. */
        SCRATCH, TOP, CROWDED,
        /** The start, the top and the end of the area for large arrays. */
        ARRAYS, ARRAY_TOP, SIZE,
        LOG, LOG_TOP, PRIVATE,
        /** How many more recursive calls may be made. */
        DEPTH_LEFT,
        /** How many objects the log has put in the array OUT. */
        OUT_COUNT,
        /** The head of the list of new objects whose fields have yet to be exported. */
        UNSCANNED,
        /** Where the JVM counts its collections, and that count when OUT was made. */
        COLLECTIONS, BIRTH,
        CARD_TABLE, KLASS_BASE, OOP_BASE,
        /** That of ThreadLocalRandom. */
        SEED;

        final int index = ordinal();
    }

    static final int NO_STACK = 1;
    static final int TOO_OLD = 2;

    static final int MAX_BATCH = 256;
    static final int MAX_ENTRIES = 2048;
    static final int ENTRY_WORDS = 8;
    /** The scratch area has a reserve, so that the code need only look now and then whether it is crowded. */
    static final int ROOMY = 128 << 10;
    static final int RESERVE = 64 << 10;
    static final int ARRAY_AREA = 128 << 10;
    static final int PRIVATE_ALIGNMENT = 64;
    /** A new object's mark word holds the slot of its shape, and above that a link. */
    static final int SHAPE_SHIFT = 3;
    static final int LINK_SHIFT = 14;

    /** The index of the flags, one byte for each work-item of a batch, that say which have stopped. */
    private static final int STOPPED = Word.values().length;
    /** From this index on, each word has a root, whose address it is given unless that is null. */
    static final int ROOTED = STOPPED + MAX_BATCH / Long.BYTES;
    static final int WORDS_ROOT = 0;
    static final int OUT_ROOT = 1;
    static final int RESULT_ROOT = 2;
    static final int FIRST_SLOT_ROOT = 3;

    private WorkspaceLayout() {}

    static void describe(Map<String, Integer> layout) {
        for (Word word : Word.values()) {
            layout.put(word.name(), Long.BYTES * word.index);
        }
        layout.put("STOPPED", Long.BYTES * STOPPED);
        layout.put("ROOTED", Long.BYTES * ROOTED);
        layout.put("OUT", Long.BYTES * (ROOTED + OUT_ROOT));
        layout.put("RESULT", Long.BYTES * (ROOTED + RESULT_ROOT));
        layout.put("SLOTS", Long.BYTES * (ROOTED + FIRST_SLOT_ROOT));
        layout.put("noStack", NO_STACK);
        layout.put("tooOld", TOO_OLD);
        layout.put("maxBatch", MAX_BATCH);
        layout.put("maxEntries", MAX_ENTRIES);
        layout.put("reserve", RESERVE);
        layout.put("privateAlignment", PRIVATE_ALIGNMENT);
        layout.put("shapeShift", SHAPE_SHIFT);
        layout.put("linkShift", LINK_SHIFT);
    }
}
