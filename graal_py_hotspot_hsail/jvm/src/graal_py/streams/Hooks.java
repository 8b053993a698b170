package graal_py.streams;

import graal_py.bridge.Refusal;
import graal_py.bridge.Settings;
import java.util.Spliterator;
import java.util.stream.DoubleStream;
import jdk.internal.vm.annotation.DontInline;

/**
 * The JDK's fork/join tasks call these hooks when a parallel stream starts, and go on with the
 * spliterator that they return. So the JDK keeps its own splitting, pools, order and exceptions.
 *
 * <p>{@code last} is the last stage that the task runs. A stream with a stateful stage, such as
 * {@code sorted}, is one job up to that stage and another after it.
 */
public final class Hooks {
    /** These are the ways in which the JDK runs a job. In the last two it may stop before the end. */
    enum Task { FOR_EACH, REDUCE, COLLECT, MATCH, PULL }

    private static final String UNKNOWN_JVM = "cannot look into this JVM's streams: ";

    private static volatile boolean isOff;

    private Hooks() {}

    public static Spliterator<?> forEach(Object last, Spliterator<?> source, Object sinks) {
        return start(Task.FOR_EACH, last, source, sinks, Long.MAX_VALUE);
    }

    public static Spliterator<?> reduce(Object last, Spliterator<?> source, Object operation) {
        boolean isLarge = last instanceof DoubleStream && source.getExactSizeIfKnown() >= LargeSums.LEAST_ITEMS;
        return isLarge && sumExactly(last, source, operation)
                ? JobSpliterator.emptyLike(source) : start(Task.REDUCE, last, source, operation, Long.MAX_VALUE);
    }

    public static Spliterator<?> collect(Object last, Spliterator<?> source, Object unused) {
        return start(Task.COLLECT, last, source, null, Long.MAX_VALUE);
    }

    public static Spliterator<?> match(Object last, Spliterator<?> source, Object operation) {
        return start(Task.MATCH, last, source, operation, Long.MAX_VALUE);
    }

    public static Spliterator<?> pull(Object last, Spliterator<?> source, Object unused) {
        return start(Task.PULL, last, source, null, Long.MAX_VALUE);
    }

    /** Computes the prefixes of part of an array, and returns the end of the part that is left to the JDK. */
    public static int prefix(Object operator, Object array, int from, int to) {
        return !isOff && Prefix.compute(operator, array, from, to) ? from : to;
    }

    /** Starts a job of which no more than the first {@code wanted} items will be used. */
    static Spliterator<?> start(Task task, Object last, Spliterator<?> source, Object terminal, long wanted) {
        return isOff || Nap.covers(last, terminal, source) ? source : place(task, last, source, terminal, wanted);
    }

    @SuppressWarnings("removal")
    @DontInline
    private static Spliterator<?> place(Task task, Object last, Spliterator<?> source, Object terminal, long wanted) {
        if (System.getSecurityManager() != null) {
            return turnOff("the program runs under a security manager", source);
        }
        Job job;
        LazyStages lazy;
        try {
            job = new Job(task, last, source, terminal, wanted);
            lazy = job.followsStatefulStage() ? LazyStages.of(source) : null;
        } catch (Refusal | LinkageError e) {
            return turnOff(UNKNOWN_JVM + (e.getCause() == null ? e : e.getCause()), source);
        }
        if (lazy != null) {
            lazy.startJobs(source, wanted);
        }
        return job.site == null ? source : job.placement.start(job, source);
    }

    /** Runs a whole job and returns true, if it is a sum that is to be exact. */
    @SuppressWarnings("removal")
    private static boolean sumExactly(Object last, Spliterator<?> source, Object operation) {
        if (isOff || Settings.current().keepsJdkSums || System.getSecurityManager() != null) {
            return false;
        }
        try {
            return LargeSums.run(last, source, operation);
        } catch (Refusal e) {
            turnOff(UNKNOWN_JVM + e, source);
            return false;
        }
    }

    private static Spliterator<?> turnOff(String reason, Spliterator<?> source) {
        isOff = true;
        Report.giveUp(reason);
        return source;
    }
}
