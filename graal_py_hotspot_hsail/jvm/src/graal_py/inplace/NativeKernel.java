package graal_py.inplace;

import graal_py.bridge.Launch;
import java.util.Set;
import java.util.function.IntConsumer;
import jdk.internal.vm.annotation.DontInline;

/** A native kernel runs work-items on the calling thread, and on many threads at once. */
public final class NativeKernel extends LiveKernel {
    /** So many work-items must have needed the JVM before it is worth compiling again. */
    private static final int MISSES_THAT_COUNT = 64;
    private static final int MAX_SURPRISES = 32;
    /** How much of the heap the private memory of a kernel's workspaces may take, in bytes. */
    private static final long MAX_PRIVATE = Runtime.getRuntime().maxMemory() / 8;

    private final Hotspot hotspot;
    private final Code code;

    private Run idle;
    private long privateBytes;
    private int misses; // Threads race for it, since it need not be exact.
    private volatile boolean isSurprised;

    NativeKernel(Hotspot hotspot, Code code, Target.Origin origin) {
        super(code, origin);
        this.hotspot = hotspot;
        this.code = code;
    }

    /**
     * Runs the launch's work-items, and throws what one of them throws. Each that the JVM must run
     * instead has had no effect, and is passed to {@code onJvm}. Returns how many those were.
     */
    @DontInline
    public int run(Launch launch, IntConsumer onJvm) {
        long thread = hotspot.threadAddress(Thread.currentThread());
        Run run = thread == 0 ? null : take(); // A virtual thread has no stack or poll word of its own.
        if (run == null) {
            return handBack(0, launch.count, onJvm);
        }
        try {
            run.workspace.begin(launch, thread);
            return run.all(launch.count, onJvm);
        } finally {
            run.workspace.end();
            giveBack(run);
        }
    }

    static int handBack(int first, int end, IntConsumer onJvm) {
        for (int item = first; item < end; item++) {
            onJvm.accept(item);
        }
        return end - first;
    }

    /** Returns an idle run or a new one, or null if the heap cannot spare another. */
    private Run take() {
        synchronized (this) {
            Run run = idle;
            if (run != null) {
                idle = run.nextIdle;
                return run;
            }
            if (privateBytes + code.privateSize > MAX_PRIVATE) {
                return null;
            }
            privateBytes += code.privateSize;
        }
        return new Run(this, new Workspace(hotspot, code));
    }

    private synchronized void giveBack(Run run) {
        run.nextIdle = idle;
        idle = run;
    }

    /** Takes note of a work-item that needed the JVM, perhaps since the code did not expect a receiver's class. */
    void noteMiss(Object receiver) {
        misses = Math.min(misses + 1, MISSES_THAT_COUNT);
        Set<Class<?>> surprises = origin.history().surprises;
        if (receiver != null && !origin.expected().contains(receiver.getClass()) && surprises.size() < MAX_SURPRISES) {
            surprises.add(receiver.getClass());
            isSurprised = true;
        }
    }

    @Override
    boolean isSurprised() {
        return isSurprised && misses >= MISSES_THAT_COUNT;
    }
}
