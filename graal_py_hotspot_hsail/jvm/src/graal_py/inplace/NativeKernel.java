package graal_py.inplace;

import graal_py.bridge.Launch;
import java.util.function.IntConsumer;

/** A native kernel runs work-items on the calling thread, and on many threads at once. */
public interface NativeKernel {
    /**
     * Runs the launch's work-items, and throws what one of them throws. Each that the JVM must run
     * instead has had no effect, and is passed to {@code onJvm}. Returns how many those were.
     */
    int run(Launch launch, IntConsumer onJvm);

    /** Tells whether the kernel has met new classes, and so should be compiled again. */
    boolean isStale();
}
