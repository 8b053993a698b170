package graal_py.bridge;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import jdk.internal.access.SharedSecrets;

/** Runs our last tasks when the JVM ends, after the program's own shutdown hooks and on no new thread. */
public final class Shutdown implements Runnable {
    /** Of the ten slots for the JDK's own hooks, the program's hooks all run in slot 1. */
    private static final int SLOT = 7;
    private static final Deque<Runnable> TASKS = new ConcurrentLinkedDeque<>();
    private static final Thread NO_HOOK = new Thread(null, null, "graal-py", 0, false);

    static {
        Internals.open();
        try {
            SharedSecrets.getJavaLangAccess().registerShutdownHook(SLOT, true, new Shutdown());
        } catch (IllegalStateException | InternalError e) {
            // The JVM is past the slot, or another copy of this class has it. A child still dies with us.
        }
    }

    private Shutdown() {}

    /** Adds a task, which runs before those that were added earlier. */
    public static void atEnd(Runnable task) {
        TASKS.push(task);
    }

    public static boolean hasBegun() {
        try {
            return Runtime.getRuntime().removeShutdownHook(NO_HOOK);
        } catch (IllegalStateException e) {
            return true;
        }
    }

    @Override
    public void run() {
        for (Runnable task : TASKS) {
            task.run();
        }
    }
}
