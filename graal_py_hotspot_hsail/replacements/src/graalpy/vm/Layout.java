package graalpy.vm;

/** Constants that the compiler supplies, so that memory's layout is stated in one place. */
public final class Layout {
    private Layout() {}

    // Objects, as in HotSpotVMConfig.
    public static native int markOffset();
    public static native int hashShift();
    public static native int headerSize();
    public static native int arrayLengthOffset();
    public static native int arrayBaseOffset();
    public static native int objectAlignment();
    public static native int referenceSize();

    // The heap's header.
    public static native int hashCounter();

    // A work-item's record.
    static native int site();
    static native int firstArgument();
    static native int secondArgument();
    static native int exception();
    static native int depth();
    static native int callSites();

    // The low bits of a site's number.
    static native int causeMask();
    static native int unwindCause();
    static native int trapCause();
}
