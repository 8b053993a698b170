package graal_py.inplace;

import graal_py.bridge.Arguments;
import graal_py.bridge.Channel;
import graal_py.bridge.CompilerProcess;
import graal_py.bridge.Launch;
import graal_py.bridge.Refusal;

/** Compiles kernels that work on the JVM's objects where they lie. {@code jvm/inplace} explains how they do. */
public final class InPlace extends Target<NativeKernel> {
    private static InPlace instance;
    private static String obstacle;

    private InPlace() {
        super(new Hotspot(), "inplace.compile");
    }

    /** Returns null if this JVM's heap can be used in place, and otherwise the reason why not. */
    public static synchronized String obstacle() {
        if (instance == null && obstacle == null) {
            try {
                Hotspot.checkPlatform();
                instance = new InPlace();
            } catch (Refusal e) {
                obstacle = "the heap cannot be used in place, since " + e.getMessage();
            }
        }
        return obstacle;
    }

    /** Returns the one instance, or throws a Refusal. */
    static InPlace get() {
        if (obstacle() != null) {
            throw new Refusal(Refusal.Scope.LAUNCH, obstacle);
        }
        return instance;
    }

    /** Returns a kernel as {@link Target#kernelFor} does, or throws a Refusal. */
    public static NativeKernel compile(Launch sample, boolean cachedOnly) {
        return get().kernelFor(sample, cachedOnly);
    }

    @Override
    Channel compiler() {
        return CompilerProcess.channel();
    }

    @Override
    NativeKernel link(Inquiry inquiry, int arguments, Arguments reply, Origin origin) {
        return new NativeKernel(hotspot, new Code(hotspot, inquiry, arguments, reply), origin);
    }
}
