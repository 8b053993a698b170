package graalpy.streams;

/**
 * A flow is a source of values and the stages after it, in a form that compiles to a plain loop.
 *
 * <p>Flows, sinks and values are small objects whose links are final fields. The parser knows what
 * such a field holds, so it binds and inlines every call between them, and none of the objects is
 * left. They serve both the streams inside a kernel ({@link Sources}) and the kernels of a live
 * JVM's parallel streams ({@link Kernels}).
 */
public abstract class Flow {
    final int shape;

    Flow(int shape) {
        this.shape = shape;
    }

    /** Gives the values to a sink, and returns false if it wanted no more. */
    abstract boolean each(Sink sink);

    /** Returns the number of values if the JDK would know it without running any stage, and otherwise -1. */
    long size() {
        return -1;
    }

    /** Builds the JDK's own stream of the same stages, for an operation that a flow does not have. */
    Object toJdk() {
        throw new UnsupportedOperationException();
    }
}
