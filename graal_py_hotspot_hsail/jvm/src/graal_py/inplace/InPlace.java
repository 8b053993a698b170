package graal_py.inplace;

import graal_py.bridge.Launch;
import graal_py.bridge.Refusal;

/** Compiles kernels that work on the JVM's objects where they lie. */
public final class InPlace {
    private InPlace() {}

    /** Returns null if this JVM's heap can be used in place, and otherwise the reason why not. */
    public static String obstacle() {
        return "the layout of this JVM's heap is not known";
    }

    /** Returns the kernel for launches like the sample, or null if only a cached one will do and there is none. */
    public static NativeKernel compile(Launch sample, boolean cachedOnly) {
        throw new Refusal(obstacle());
    }
}
