package graal_py.bridge;

import java.lang.reflect.Method;
import java.util.List;

/** Says what a kernel's code is. Launches with equal recipes share one compilation. */
public sealed interface Recipe {
    /** A method whose last parameter is the work-item. */
    record OfMethod(Method method) implements Recipe {}

    /**
     * A loop over a source, whose values go through the steps and end in the sink.
     *
     * <p>The source is {@code int} or {@code long} for a range, or else an array class. The kernel
     * takes the range's start or the array, each step's arguments, and then what the sink needs.
     */
    record OfStream(Class<?> source, List<Step> steps, Sink sink, Class<?> sinkArray) implements Recipe {}

    /** A call of a function. Its argument is itself, or if it is unpacked, the values that it captures. */
    record Step(Class<?> function, Class<?> functionalInterface, boolean isUnpacked, boolean isFilter) {}

    enum Sink {
        /** The last step has consumed the value. */
        NONE,
        /** Takes an array, and stores each value at the index that the source gave. */
        STORE,
        /**
         * The reductions take the number of values, the number of work-items, and a long[] in which
         * each work-item leaves its result and then how many values went into it.
         */
        SUM,
        MIN,
        MAX,
        COUNT
    }
}
