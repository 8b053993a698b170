package graalpy.vm.mirror;

/** These words start a kernel's workspace on the card, and its slots follow them. The compiler knows them by name. */
final class Control {
    /** It is set by a work-item that cannot go on, or by the host. Long loops end when they see it. */
    long stopped;
    /** New objects are bumped from the top up to the limit. Both are distances from the workspace. */
    long top;
    long limit;
    /** The addresses that new objects seem to have. No object of the JVM's lies there. */
    long scratch;
    long scratchSize;
    /** The addresses that the table covers. */
    long origin;
    long span;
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
