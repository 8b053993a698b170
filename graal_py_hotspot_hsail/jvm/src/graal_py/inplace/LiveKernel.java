package graal_py.inplace;

import graal_py.bridge.ClassFiles;
import graal_py.bridge.Classes;
import java.util.List;

/** A live kernel was compiled for the classes that the JVM had then, and knows when those have changed. */
abstract class LiveKernel {
    static final int MAX_VERSIONS = 4;

    final Target.Origin origin;
    private final List<Class<?>> awaited;

    LiveKernel(Slots slots, Target.Origin origin) {
        this.origin = origin;
        awaited = slots.awaited;
    }

    /** Tells whether classes that it did not expect have cost enough to compile it again. */
    abstract boolean isSurprised();

    /** Tells whether the kernel has met new or changed classes, and so should be compiled again. */
    public final boolean isStale() {
        if (origin.epoch() != ClassFiles.epoch()) {
            return true;
        }
        if (origin.version() >= MAX_VERSIONS) {
            return false;
        }
        for (int index = 0; index < awaited.size(); index++) {
            if (Classes.isInitialized(awaited.get(index))) {
                return true;
            }
        }
        return isSurprised();
    }
}
