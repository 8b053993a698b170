package graal_py.bridge;

/** A parallel operation on items 0 to {@code size() - 1}. Any run of them can go either way. */
interface Job {
    long size();

    void runOnJvm(long from, long to);

    Launch launchFor(long from, int count);

    /** Takes the results of the latest launch, which has finished. */
    default void collect() {}
}
