package graal_py.streams;

import graal_py.inplace.Card;

/**
 * Keeps one account of what the card has saved or lost, so that sites that share data choose together.
 *
 * <p>A site may lose only because another keeps taking its data to the host. So all sites start a
 * new trial whenever one more gets a kernel. And sites may each gain while the host pays for
 * fetching what they wrote. So all of them rest once the account is overdrawn. Times are in seconds.
 */
final class CardLedger {
    /** The first launches may lose this much on moving data, and beyond it a small share of the time so far. */
    private static final double OVERDRAFT = 0.25, OVERDRAFT_SHARE = 0.03;
    /** Data may also go to the card once for free, at this rate in bytes. Making it has taken the program longer. */
    private static final double FIRST_COPY_RATE = 4e9;
    /** A new kernel waits so long for others that are being compiled, since without them its data would go to and fro. */
    private static final double LONGEST_WAIT = 2;
    /** Older gains are forgotten, so that a change for the worse shows. */
    private static final double MAX_BALANCE = 1;
    /** A rest lasts so many times as long as what was lost. */
    private static final int REST = 30;
    /** A claim lapses after this time, since its thread may have met an exception before the launch. */
    private static final double LONGEST_CLAIM = 2;

    private static final long START = System.nanoTime();

    private static int trial;
    private static int trialOfLastWrite;
    private static int compilations;
    private static long bytesEverShared;
    private static double balance;
    private static double restsUntil;
    private static double faultSeconds;
    private static double workSeconds;
    private static double claimedUntil;

    private CardLedger() {}

    private static double now() {
        return 1e-9 * (System.nanoTime() - START);
    }

    static synchronized void beginCompiling() {
        compilations++;
    }

    /** Ends a compilation, and may wait a while for the others to end too. */
    static synchronized void endCompiling(boolean waits) {
        compilations--;
        CardLedger.class.notifyAll();
        for (double deadline = now() + LONGEST_WAIT; waits && compilations > 0 && waitUntil(deadline); ) {
            // Each compilation that ends wakes this thread.
        }
    }

    /** Waits for a notification, and returns false if it is too late for that or the thread is interrupted. */
    private static boolean waitUntil(double deadline) {
        double left = deadline - now();
        try {
            if (left > 0) {
                CardLedger.class.wait((long) Math.ceil(1e3 * left));
            }
            return left > 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Gives all the sites a fresh start, since one more has a kernel. */
    static synchronized void beginTrial() {
        trial++;
        restsUntil = 0;
        balance = Math.max(balance, 0);
    }

    static synchronized void noteWrite() {
        trialOfLastWrite = trial;
    }

    /** Tells whether a job on the host may have to fetch what kernels have written in this trial. */
    static synchronized boolean hasWrites() {
        return trialOfLastWrite == trial;
    }

    /** Returns the number of the trial that is under way, or 0 during a rest. */
    static synchronized int trial() {
        return isResting() ? 0 : trial;
    }

    /** Claims the card for a launch, unless it stays claimed for longer than the caller would wait. */
    static synchronized boolean claim(double patience) {
        double deadline = now() + patience;
        while (now() < claimedUntil) {
            if (!waitUntil(deadline)) {
                return false;
            }
        }
        claimedUntil = now() + LONGEST_CLAIM;
        return true;
    }

    static synchronized void release() {
        claimedUntil = 0;
        CardLedger.class.notifyAll();
    }

    /** Returns what the host's faults have cost since the last call. */
    static synchronized double takeFaultSeconds() {
        double before = faultSeconds;
        faultSeconds = Card.faultSeconds();
        return faultSeconds - before;
    }

    /** Books a launch that has spared the host some time, at a cost. The size is that of all the data that has ever been on the card. */
    static synchronized void book(double spared, double cost, long sizeEverShared) {
        double excused = Math.min(Math.max(sizeEverShared - bytesEverShared, 0) / FIRST_COPY_RATE, cost);
        bytesEverShared = Math.max(sizeEverShared, bytesEverShared);
        balance = Math.min(balance + spared + excused - cost, MAX_BALANCE);
        if (balance < -OVERDRAFT - OVERDRAFT_SHARE * now()) {
            restsUntil = now() - REST * balance;
            balance = 0;
            trial++;
        }
    }

    /** Counts time that a site's jobs took on the host, or would have. */
    static synchronized void countWork(double seconds) {
        workSeconds += seconds;
    }

    static synchronized double workSeconds() {
        return workSeconds;
    }

    static synchronized boolean isResting() {
        return now() < restsUntil;
    }
}
