package graalpy.api;

/** Lets our own Java say that a path cannot run. */
public final class Unsupported {
    private Unsupported() {}

    /** Never returns: it is a trap. Both texts must be constants. */
    public static native Error trap(String reason, String hint);
}
