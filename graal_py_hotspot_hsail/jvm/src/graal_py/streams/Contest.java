package graal_py.streams;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Compares the JVM with a kernel in place by timing pieces, for as long as the program runs.
 *
 * <p>The leader runs nearly all pieces. Now and then the other runs a short one as a trial, whose
 * rate is set against that of the piece before it, since neighbouring items cost about the same.
 * The median of the latest trials picks the leader, so a pause decides nothing. Trials are spaced
 * by what they lose. Times are in nanoseconds of one thread, and threads may race on the estimates.
 */
final class Contest {
    private static final int WINDOW = 15;
    private static final int FEWEST_TRIALS = 3;
    /** The kernel must be this much faster, since the JVM is the safe choice. */
    private static final double MARGIN = 1.05;
    /** Between trials passes so many times what the last one lost, at first and once a leader is clear. */
    private static final int EARLY_SPACING = 4;
    private static final int SPACING = 64;
    private static final double PIECE_NANOS = 2e6;
    private static final double TRIAL_NANOS = 0.5e6;
    /** A kernel's pieces are multiples of this, which fills its SIMD lanes. A slow trial makes do with less. */
    static final int GANG = 64;
    /** The typical rate forgets what is older than about this. */
    private static final double MEMORY_NANOS = 200e6;

    private final AtomicLong spent = new AtomicLong();
    private final AtomicLong nextTrial = new AtomicLong();
    private volatile boolean kernelLeads;
    private volatile int trials;
    /** How many times faster the kernel was in each of the latest trials. */
    private final double[] speedUps = new double[WINDOW];

    /** The time for an item in the latest piece of each side, or 0. */
    private double jvmRate;
    private double kernelRate;
    private double recentNanos;
    private double recentItems;

    /** Returns all the time that the jobs have taken. */
    long spent() {
        return spent.get();
    }

    /** Counts time that passed outside any piece. */
    void credit(double nanos) {
        spent.addAndGet((long) nanos);
    }

    /** Returns how long some items are likely to take, or infinity if none has been timed. */
    double expectedNanos(long items) {
        return recentItems == 0 ? Double.POSITIVE_INFINITY : items * recentNanos / recentItems;
    }

    /** Returns the time for an item in the kernel's latest piece, or infinity. */
    double kernelItemNanos() {
        return kernelRate > 0 ? kernelRate : Double.POSITIVE_INFINITY;
    }

    boolean kernelLeads() {
        return kernelLeads;
    }

    boolean isDecided() {
        return trials >= FEWEST_TRIALS;
    }

    /** Tells whether the JVM has won, and no trial falls due within some time. */
    boolean isQuietFor(double nanos) {
        return !kernelLeads && trials >= WINDOW && spent.get() + nanos < nextTrial.get();
    }

    /** Starts afresh with a new kernel. */
    synchronized void restart(boolean kernelFirst) {
        trials = 0;
        kernelRate = 0;
        kernelLeads = kernelFirst;
        nextTrial.set(0);
    }

    /** Tells whether the caller's next piece is a trial. One that is never recorded only delays the next. */
    boolean claimTrial() {
        long due = nextTrial.get();
        long now = spent.get();
        return now >= due && nextTrial.compareAndSet(due, now + (long) (SPACING * TRIAL_NANOS));
    }

    int pieceSize(boolean onKernel, boolean isTrial) {
        double rate = onKernel && kernelRate > 0 ? kernelRate : jvmRate;
        double items = rate == 0 ? 1 : (isTrial ? TRIAL_NANOS : PIECE_NANOS) / rate;
        if (!onKernel) {
            return (int) Math.max(Math.min(items, Leaf.MAX_PIECE), 1);
        }
        int unit = isTrial && items < GANG ? GANG / 2 : GANG;
        return (int) Math.min(items + unit, Leaf.MAX_PIECE) & -unit;
    }

    /** Takes note of a piece. {@code neighbourRate} is the other side's for the piece before it, or 0. */
    void record(boolean onKernel, boolean isTrial, int items, long nanos, double neighbourRate) {
        double rate = Math.max(nanos, 1.0) / items;
        double otherRate = neighbourRate > 0 ? neighbourRate : onKernel ? jvmRate : kernelRate;
        spent.addAndGet(nanos);
        if (onKernel) {
            kernelRate = rate;
        } else {
            jvmRate = rate;
        }
        if (!isTrial) {
            double kept = recentNanos > MEMORY_NANOS ? 0.5 : 1;
            recentNanos = kept * recentNanos + nanos;
            recentItems = kept * recentItems + items;
        } else if (otherRate > 0) {
            judge(onKernel ? otherRate / rate : rate / otherRate, nanos, Math.max(nanos - items * otherRate, 0));
        }
    }

    private synchronized void judge(double speedUp, long nanos, double lost) {
        speedUps[trials % WINDOW] = speedUp;
        trials = trials == 2 * WINDOW - 1 ? WINDOW : trials + 1;
        double[] sorted = Arrays.copyOf(speedUps, Math.min(trials, WINDOW));
        Arrays.sort(sorted);
        if (isDecided()) {
            kernelLeads = sorted[sorted.length / 2] > MARGIN;
        }
        double cost = Math.max(lost, nanos / 4.0);
        boolean isEarly = trials < WINDOW && (!isDecided() || lost < PIECE_NANOS);
        nextTrial.set(spent.get() + (long) ((isEarly ? EARLY_SPACING : SPACING) * cost));
    }
}
