package graal_py.copying;

import java.util.List;

/** A trip says which device a launch goes to, and records what that cost and how it ended. */
public final class Trip {
    public final String device;
    /** The launch is refused as soon as its copies, or its kernel on a mirror, look like taking longer than this. */
    public final double allowedSeconds;
    /** The sizes of the range and then of its groups, as far as the launch names them. */
    public List<?> extents = List.of();

    public double compileSeconds;
    public double copySeconds;
    public double kernelSeconds;
    public long bytesCopied;

    /** What the lowest failing work-item threw, or null. */
    public Throwable thrown;
    public int workItem = -1;

    public Trip(String device) {
        this(device, Double.POSITIVE_INFINITY);
    }

    public Trip(String device, double allowedSeconds) {
        this.device = device;
        this.allowedSeconds = allowedSeconds;
    }

    /** Counts one request. All of its time that was not spent otherwise counts as copying. */
    void add(long nanos, double compiling, double running, long bytes) {
        compileSeconds += compiling;
        kernelSeconds += running;
        copySeconds += Math.max(nanos * 1e-9 - compiling - running, 0);
        bytesCopied += bytes;
    }
}
