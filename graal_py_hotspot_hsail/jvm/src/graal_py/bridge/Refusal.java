package graal_py.bridge;

/** A refusal says why some work cannot run on a device. The work has then had no effect. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The scope tells what else would be refused for the same reason. */
    public enum Scope {
        /** Only this launch is refused, and the next may succeed. */
        LAUNCH,
        /** The kernel is refused until its classes change. */
        KERNEL,
        /** The compiler is missing or dead, so all that needs it is refused. */
        COMPILER,
        /** The JVM is about to end, and must not be kept waiting. */
        SHUTDOWN
    }

    public final Scope scope;

    public Refusal(String reason) {
        this(Scope.KERNEL, reason);
    }

    public Refusal(Scope scope, String reason) {
        super(reason, null, false, false);
        this.scope = scope;
    }
}
