package graalpy.vm.mirror;

/** Describes a kernel and its next launch to a {@link Transaction}, and takes what became of that. */
final class CardLaunch {
    /** A root is a constant, an argument, an array that only takes results, or the arrays for an {@link Export}. */
    static final int CONSTANT = 0, ARGUMENT = 1, PRIMITIVE_RESULTS = 2, REFERENCE_RESULTS = 3, OUTSIDE = 4;

    /** These are the outcomes. After any but the first, the launch has had no effect. */
    static final int COMMITTED = 0, HANDED_BACK = 1, NO_ROOM = 2, TOO_MUCH_GARBAGE = 3, INTERRUPTED = 4, TOO_SLOW = 5,
            PINNED = 6, NEEDS_NEW_ARRAYS = 7, TOO_MUCH_NATIVE_MEMORY = 8, BROKEN = 9;

    long function;
    long threads;
    long groupSize;
    /** The bytes of memory that the threads of each group share. */
    long groupMemory;
    /** The bytes of private memory that the launch must give each thread, and how deep calls may go in them. */
    long privateSize;
    long callDepth;

    Control control;
    long workspaceSize;
    long[] slots;

    /** These have an element for each root. The last roots are those of the slots. */
    int rootCount;
    int firstSlotRoot;
    byte[] roles;
    long[] addresses;
    /** For an array of results, the sizes in bytes of its header and of the whole, and its offset in the scratch area. */
    long[] headerSizes;
    long[] sizes;
    long[] offsets;
    /** Room for a copy of each root's header. */
    long[] headers;
    /** The root whose results are packed, so that only its first elements travel, or -1; and the size of one of those. */
    long packedRoot;
    long packedSize;
    /** The number of references that the arrays for an export hold. */
    long outsideCapacity;

    /** The address of the thread's poll word, and of the count of collections that must still be {@code birth}, or 0. */
    long poll;
    long collections;
    int birth;
    long allowedNanos;

    int outcome;
    /** The time of the kernel's last round. */
    long kernelNanos;
    /** How long the launch has kept another thread or a safepoint waiting, or 0. */
    long delayNanos;
}
