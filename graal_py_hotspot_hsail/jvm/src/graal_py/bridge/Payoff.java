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
    /** Shorter runs mostly measure the JVM's interpreter. */
    private static final double WARM_UP = 0.05;
    private static final double COMPILATION = 0.5;
    private static final double LAUNCH = 0.001;
    private static final int GROWTH = 4;
    private static final int LOSSES_ALLOWED = 2;

    private double spentOnJvm;
    private long itemsOnJvm;
    /** In the latest run. */
    private double perItem;
    private int losses;

    synchronized boolean favoursDevice(long items) {
        double expected = perItem * items;
        return losses < LOSSES_ALLOWED && spentOnJvm >= WARM_UP && expected >= LAUNCH
                && spentOnJvm + expected >= COMPILATION;
    }

    /** How many of the remaining items the JVM should run before the question is put again. */
    synchronized long nextPart(long items) {
        long threads = Runtime.getRuntime().availableProcessors();
        return spentOnJvm >= WARM_UP ? items : Math.min(items, Math.max(threads, (GROWTH - 1) * itemsOnJvm));
    }

    synchronized void ranOnJvm(long items, double seconds) {
        spentOnJvm += seconds;
        itemsOnJvm += items;
        perItem = seconds / items;
    }

    synchronized void ranOnDevice(long items, Launch launch) {
        boolean lost = launch.copySeconds + launch.kernelSeconds > perItem * items;
        losses = lost ? losses + 1 : 0;
    }

    synchronized String verdict() {
        return losses < LOSSES_ALLOWED ? "too little work to repay the copy" : "the device was slower, copies included";
    }
}
