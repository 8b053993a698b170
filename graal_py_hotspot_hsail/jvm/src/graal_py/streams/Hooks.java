package graal_py.streams;

import graal_py.bridge.Refusal;
import java.util.Spliterator;

/**
 * The JDK's fork/join tasks call these hooks when a parallel stream starts, and go on with the
 * spliterator that they return. So the JDK keeps its own splitting, pools, order and exceptions.
 *
 * <p>{@code last} is the last stage that the task runs. A stream with a stateful stage, such as
 * {@code sorted}, is one job up to that stage and another after it.
 */
public final class Hooks {
    /** These are the kinds of task that the JDK runs a job with. */
    enum Task { FOR_EACH, REDUCE, COLLECT, SEARCH }

    private static volatile boolean isOff;

    private Hooks() {}

    public static Spliterator<?> forEach(Object last, Spliterator<?> source, Object sinks) {
        return start(Task.FOR_EACH, last, source, sinks);
    }

    public static Spliterator<?> reduce(Object last, Spliterator<?> source, Object operation) {
        return start(Task.REDUCE, last, source, operation);
    }

    public static Spliterator<?> collect(Object last, Spliterator<?> source, Object unused) {
        return start(Task.COLLECT, last, source, null);
    }

    public static Spliterator<?> search(Object last, Spliterator<?> source, Object unused) {
        return start(Task.SEARCH, last, source, null);
    }

    @SuppressWarnings("removal")
    private static Spliterator<?> start(Task task, Object last, Spliterator<?> source, Object terminal) {
        if (isOff || source instanceof JobSpliterator) {
            return source;
        }
        if (System.getSecurityManager() != null) {
            return turnOff("the program runs under a security manager", source);
        }
        Job job;
        try {
            job = new Job(task, last, source, terminal);
        } catch (Refusal | LinkageError e) {
            return turnOff("cannot look into this JVM's streams: " + (e.getCause() == null ? e : e.getCause()), source);
        }
        return job.site == null ? source : job.placement.start(job, source);
    }

    private static Spliterator<?> turnOff(String reason, Spliterator<?> source) {
        isOff = true;
        Report.giveUp(reason);
        return source;
    }
}
