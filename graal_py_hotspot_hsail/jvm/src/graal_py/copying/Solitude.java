package graal_py.copying;

import java.util.concurrent.ForkJoinWorkerThread;

/** Tells whether the program's other threads are sure to do nothing until the current one acts. */
final class Solitude {
    private Solitude() {}

    static boolean isAlone() {
        ThreadGroup system = Thread.currentThread().getThreadGroup();
        while (system.getParent() != null) {
            system = system.getParent();
        }
        Thread[] threads = new Thread[2 * system.activeCount() + 1];
        int count = system.enumerate(threads);
        // One thread may wake another that has been looked at already, and then wait, so look twice.
        for (int i = 0; i < 2 * count; i++) {
            Thread thread = threads[i % count];
            if (thread != Thread.currentThread() && isOfProgram(thread, system) && !isAtRest(thread)) {
                return false;
            }
        }
        return count < threads.length;
    }

    private static boolean isOfProgram(Thread thread, ThreadGroup system) {
        ThreadGroup group = thread.getThreadGroup();
        return group != null && group != system && !group.getName().equals("InnocuousThreadGroup")
                && !thread.getName().equals("DestroyJavaVM");
    }

    private static boolean isAtRest(Thread thread) {
        return switch (thread.getState()) {
            case WAITING, TERMINATED -> true;
            case BLOCKED -> false;
            default -> thread instanceof ForkJoinWorkerThread worker && worker.getPool().isQuiescent();
        };
    }
}
