package graal_py.bridge;

/**
 * Decides by measurement whether a call site repays offloading. No estimate from the code could:
 * a few items with long loops are worth more than millions of additions.
 *
 * <p>A site starts on the JVM, in growing parts that are timed. It moves to the device once its work
 * so far and the rest of the job in hand would have paid for the compiler, and moves back for good
 * if the device proves slower. Times are in seconds.
 */
final class Payoff {
    /** Shorter runs mostly measure the JVM's interpreter, or its pool of threads. */
    private static final double RELIABLE = 0.02;
    private static final double COMPILATION = 0.5;
    private static final double LAUNCH = 0.001;
    private static final int GROWTH = 4;
    private static final int LOSSES_ALLOWED = 2;

    /** The time for an item in the latest runs. The least counts, since a pause can hit any one. */
    private final double[] rates = {Double.MAX_VALUE, Double.MAX_VALUE, Double.MAX_VALUE};
    private int next;
    private double spentOnJvm;
    private long largestPart;
    private int losses;

    private double expected(long items) {
        return largestPart == 0 ? 0 : items * Math.min(rates[0], Math.min(rates[1], rates[2]));
    }

    synchronized boolean favoursDevice(long items) {
        boolean isKnown = items / GROWTH <= largestPart || expected(largestPart) >= RELIABLE;
        return isKnown && losses < LOSSES_ALLOWED && spentOnJvm >= RELIABLE
                && expected(items) >= LAUNCH && spentOnJvm + expected(items) >= COMPILATION;
    }

    /** How many of the remaining items the JVM should run before the question is put again. */
    synchronized long nextPart(long items) {
        return Math.min(items, Math.max(Runtime.getRuntime().availableProcessors(), GROWTH * largestPart));
    }

    synchronized void ranOnJvm(long items, double seconds) {
        spentOnJvm += seconds;
        largestPart = Math.max(largestPart, items);
        rates[next] = seconds / items;
        next = (next + 1) % rates.length;
    }

    synchronized void ranOnDevice(long items, Launch launch) {
        losses = launch.copySeconds + launch.kernelSeconds > expected(items) ? losses + 1 : 0;
    }

    synchronized void wasRefused() {
        losses++;
    }

    synchronized String verdict() {
        return losses < LOSSES_ALLOWED ? "too little work to repay the copy" : "the device was slower, copies included";
    }
}
