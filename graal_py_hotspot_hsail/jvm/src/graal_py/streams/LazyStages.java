package graal_py.streams;

import graal_py.bridge.Slot;
import graal_py.streams.Hooks.Task;
import java.util.Spliterator;

/**
 * Finds the stages that come before a lazy {@code limit}, {@code skip}, {@code distinct} or
 * {@code ...While}, and makes them a job of their own. The JDK gives them no task, and hides them
 * in the source of the stages that follow.
 */
final class LazyStages {
    private static final String PACKAGE = "java.util.stream.";

    private static final ClassValue<LazyStages> KINDS = new ClassValue<>() {
        @Override
        protected LazyStages computeValue(Class<?> type) {
            String name = type.getName();
            boolean isLazy = name.endsWith("WrappingSpliterator") || name.contains("SliceSpliterator")
                    || name.endsWith("DistinctSpliterator") || name.contains("UnorderedWhileSpliterator");
            return name.startsWith(PACKAGE) && isLazy ? new LazyStages(type) : null;
        }
    };

    /** The spliterator that this kind draws from. */
    private final Slot inner;
    /** The last of the stages that it runs, or null if it runs none. */
    private final Slot last;
    /** The numbers of its items at which an ordered slice starts and ends, or null if it is none. */
    private final Slot origin;
    private final Slot fence;

    private LazyStages(Class<?> type) {
        boolean hasStages = type.getName().endsWith("WrappingSpliterator");
        boolean isSlice = type.getName().contains("$SliceSpliterator");
        inner = Slot.of(type, hasStages ? "spliterator" : "s");
        last = hasStages ? Slot.of(type, "ph") : null;
        origin = isSlice ? Slot.of(type, "sliceOrigin") : null;
        fence = isSlice ? Slot.of(type, "sliceFence") : null;
    }

    /** Returns the kind of a spliterator that the JDK has just made for a stateful stage, or null if it is not lazy. */
    static LazyStages of(Spliterator<?> source) {
        return KINDS.get(source.getClass());
    }

    /** Starts the jobs within a spliterator, of whose items no more than the first {@code wanted} will be used. */
    void startJobs(Spliterator<?> outer, long wanted) {
        boolean isOneToOne = outer.hasCharacteristics(Spliterator.SUBSIZED); // It also makes the inner one.
        Spliterator<?> source = (Spliterator<?>) inner.get(outer);
        if (fence != null) {
            long start = origin.getLong(outer);
            wanted = start + Math.min(wanted, fence.getLong(outer) - start);
        } else if (last == null || !isOneToOne) {
            wanted = Long.MAX_VALUE;
        }
        if (last != null) {
            inner.set(outer, Hooks.start(Task.PULL, last.get(outer), source, null, wanted));
        } else if (of(source) != null) {
            of(source).startJobs(source, wanted);
        }
    }
}
