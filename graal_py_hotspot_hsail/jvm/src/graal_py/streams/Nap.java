package graal_py.streams;

import graal_py.bridge.Classes;
import graal_py.bridge.Slot;
import java.util.Spliterator;

/**
 * After a tiny job, others like it pass unexamined for a moment, since finding a placement would add a
 * fifth to their time. They are known by one function alone, so a mistake can leave a job to the JVM.
 *
 * @param holder the class of the last stage or of the terminal operation, whose {@code slot} has the function
 * @param function the hash of the function's class, which can thus be unloaded
 */
record Nap(Class<?> holder, Slot slot, int function, long size, long end) {
    private static final long NANOS = 2_000_000;
    /** Threads race for these, which does no harm. */
    private static final Nap[] LATEST = new Nap[8];
    private static int next;

    static boolean covers(Object last, Object terminal, Spliterator<?> source) {
        for (int index = 0; index < LATEST.length; index++) {
            Nap nap = LATEST[index];
            if (nap == null) {
                break;
            }
            Object holder = last.getClass() == nap.holder ? last : terminal;
            if (holder != null && holder.getClass() == nap.holder && hashOf(nap.slot.get(holder)) == nap.function) {
                return source.estimateSize() <= nap.size && System.nanoTime() - nap.end < 0;
            }
        }
        return false;
    }

    /** Begins a nap for jobs that are no larger than this one, if it ends in one of the program's functions. */
    static void begin(Job job) {
        Slot ofStage = job.functions.length == 0 ? null : Stage.of(job.last).function;
        Object holder = ofStage != null ? job.last : job.terminal;
        Slot slot = ofStage != null ? ofStage : Terminal.slotOf(holder);
        Object function = slot == null ? null : slot.get(holder);
        if (function == null || Classes.isOfJdk(function.getClass()) || job.followsStatefulStage()) {
            return;
        }
        int index = 0;
        for (Nap old; index < LATEST.length && (old = LATEST[index]) != null && old.function != hashOf(function); ) {
            index++;
        }
        LATEST[index < LATEST.length ? index : next++ & LATEST.length - 1] =
                new Nap(holder.getClass(), slot, hashOf(function), job.size, System.nanoTime() + NANOS);
    }

    private static int hashOf(Object function) {
        return function == null ? 0 : function.getClass().hashCode();
    }
}
