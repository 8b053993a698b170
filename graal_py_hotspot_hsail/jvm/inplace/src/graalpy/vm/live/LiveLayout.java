package graalpy.vm.live;

/**
 * The compiler supplies these from what the JVM has told it. Those in capitals are the offsets of
 * the workspace's words, which graal_py.inplace.WorkspaceLayout describes.
 */
final class LiveLayout {
    private LiveLayout() {}

    static native int FIRST();
    static native int SIZE();
    static native int LOG();
    static native int LOG_TOP();
    static native int OUT();
    static native int OUT_COUNT();
    static native int UNSCANNED();
    static native int CARD_TABLE();
    static native int KLASS_BASE();
    static native int SEED();
    static native int STOPPED();
    static native int SLOTS();

    static native int shapeShift();
    static native int linkShift();

    static native int hashShift();
    static native int referenceSize();
    static native int referencesOffset();
    static native int cardShift();
    static native int adderBaseOffset();
    static native int adderCellsOffset();
    static native int cellValueOffset();
    static native int probeOffset();

    // HotSpot's own structures.
    static native int klassShift();
    static native int klassOfMirror();
    static native int mirrorOfKlass();
    static native int layoutHelper();
    static native int superCheckOffset();
    static native int secondarySuperCache();
    static native int secondarySupers();
    static native int secondarySupersData();
    static native int elementKlass();
    static native int initState();
    static native int fullyInitialized();

    /** Reads a word of the workspace that stays as it is while the kernel runs. */
    static native long fixed(int word);

    static native int indexInBatch();

    static native long addressOf(Object object);

    static native Object objectAt(long address);
}
