package graalpy.vm.mirror;

/** These words start a kernel's workspace on the card, and its slots follow them. The compiler knows them by name. */
final class Control {
    /** Where {@code halted} lies, and the size of the words that the host reads back. */
    static final int HALTED = 8, RETURNED = 40;

    /** It is set by a work-item that cannot go on. The others go on, to find all that the launch lacks. */
    long stopped;
    /** It is set by the host, or if a stack overflows. All work-items then end soon. */
    long halted;
    /** It is set to an address outside the heap that has no window yet. */
    long stray;
    /** The number of values that the work-items have packed into an array of results. */
    long kept;
    /** New objects are bumped from the top up to the limit. Both are distances from the workspace. */
    long top;
    long limit;
    /** The addresses that new objects seem to have. No object of the JVM's lies there. */
    long scratch;
    long scratchSize;
    /** The addresses of the heap and the scratch area. The table covers them, and the windows, which come next. */
    long origin;
    long span;
    long windows;
    long directory;
    /** Where the entry and the misses of the chunk at address 0 would lie. */
    long table;
    long misses;
    /** The bit of an entry that lets this kernel write. */
    long writer;
    /** If the kernel's rows are spread out, two to this power of the card's threads share each work-item. */
    long rowShift;
    long oopBase;
    long seed;
}
