package graal_py.streams;

/** Starts threads that the program cannot count, wait for or be kept alive by. */
final class Background {
    private Background() {}

    static void start(Runnable task) {
        ThreadGroup system = Thread.currentThread().getThreadGroup();
        while (system.getParent() != null) {
            system = system.getParent();
        }
        Thread thread = new Thread(system, task, "graal-py compiler", 0, false);
        thread.setDaemon(true);
        thread.start();
    }
}
