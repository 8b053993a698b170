package graal_py.streams;

import graal_py.bridge.Launch;
import graal_py.bridge.Recipe;
import graal_py.bridge.Refusal;
import graal_py.bridge.Refusal.Scope;
import graal_py.bridge.Shutdown;
import graal_py.copying.Trip;
import graal_py.inplace.Card;
import graal_py.inplace.CardKernel;
import graal_py.inplace.CardKernel.Outcome;

/**
 * Decides when items go to the card's mirror of the heap.
 *
 * <p>In each trial of the {@link CardLedger}, jobs go to the card until several launches in a row
 * have lost and have used up what earlier ones gained. A launch that is clearly slower than the
 * host is stopped and undone, so no trial costs much.
 */
final class CardContender extends RemoteContender implements Runnable {
    /** No launch is quicker than this. */
    private static final double LEAST_SECONDS = 150e-6;
    /** A launch holds off collections, so it is sized to take no longer than this. */
    private static final double PIECE_SECONDS = 0.2;
    private static final long HOT_NANOS_PER_THREAD = 300_000_000;
    /** A launch is stopped once it has taken so many times as long as the host would, and some more. */
    private static final double DEADLINE = 2, GRACE_SECONDS = 0.005;
    private static final double MARGIN = 1.1;
    /** The first launches of a trial move the data, so only the ledger counts them. */
    private static final int SETTLING_LAUNCHES = 2;
    private static final int LOSSES = 4;
    private static final double MAX_SAVINGS = 0.5;
    private static final int MAX_HAND_BACKS = 3;
    /** A launch by one leaf works beside the other threads, so it need only beat one in so many of them. */
    private static final int LEAF_HANDICAP = 4;
    private static final int HASTE = 8;
    /** Opening and closing a card takes over half a second. Less work than this cannot repay that, or bear it if the card loses. */
    private static final double WORTH_OPENING = 1.5, WORTH_TRYING = 2.5;
    /** The host may have been timed while it was cold. So it gets a job ever more rarely, unless the card's lead is clear. */
    private static final int CHECK_SPACING = 4, CLEAR_LEAD = 8;

    /** Whether the jobs are likely only to read, so that the host can run one without taking data back. */
    private final boolean onlyReads;
    private volatile CardKernel kernel;
    private boolean hasBegun;
    /** Whether a kernel that has gained before is being loaded. */
    private volatile boolean isPromised;
    private volatile boolean hasHadKernel;
    private boolean hasSeenWholeJob;
    private int nextCheck = SETTLING_LAUNCHES + 1;
    private int trial;
    private int launches;
    private int losses;
    /** What the launches have gained lately. It sees the site through the losses that follow a collection, say. */
    private double savings;
    private volatile boolean hasLost;
    private boolean isCheckingHost;
    private int handBacks;
    /** The time of the latest launch, and that of its kernel for one item, or 0. */
    private double launchSeconds;
    private double itemSeconds;
    /** One thread's time for an item before data moved, which makes the host seem slower than it is. */
    private double calmItemSeconds = Double.POSITIVE_INFINITY;
    private double countedSeconds;

    CardContender(Placement placement, Contest host, InPlaceContender inPlace) {
        // A kernel that calls none of the program's functions is the same in all programs, but its verdict is not.
        super(placement.plan.hasWork ? "on a mirror" : "on a mirror at " + placement.site.name, placement, host, inPlace, APPEAL_NANOS * ByMerit.THREADS);
        onlyReads = placement.plan.hasResults();
    }

    /** Compiles a job's kernel, for items like those given. */
    static CardKernel compile(Job job, Items items, boolean cachedOnly) {
        return Card.compile(sampleOf(job, items), cachedOnly);
    }

    private static Launch sampleOf(Job job, Items items) {
        return InPlaceContender.sampleOf(job, job.placement.plan.onMirror, items);
    }

    /** Runs some items on the mirror, or does nothing and says why. */
    static Outcome run(CardKernel kernel, Job job, Items items, PieceResults results, Trip trip) {
        Launch launch = job.placement.plan.onMirror.launch(job, items, results);
        return results == null ? kernel.run(launch, trip, null)
                : kernel.run(launch, trip, results.plan.isPacked ? results.values : null, results.arrays());
    }

    @Override
    Recipe recipeFor(Job job, Items sample) {
        return sampleOf(job, sample).recipe;
    }

    @Override
    boolean prepare(Job job, Items sample, boolean cachedOnly, boolean hasGained) {
        if (!hasBegun) {
            hasBegun = true;
            Shutdown.atEnd(this);
        }
        CardKernel compiled = null;
        isPromised = hasGained;
        CardLedger.beginCompiling();
        try {
            compiled = compile(job, sample, cachedOnly);
        } finally {
            isPromised = false;
            CardLedger.endCompiling(compiled != null && !cachedOnly && !hasHadKernel);
        }
        if (compiled != null) {
            hasHadKernel = true;
            countWork();
            CardLedger.beginTrial();
            kernel = compiled;
        }
        return compiled != null;
    }

    /** Gives the verdict for the next run, when the program ends. */
    @Override
    public synchronized void run() {
        countWork();
        if (CardLedger.isResting() || hasHadKernel && (hasLost || !isReady())) {
            revise(Verdict.Outcome.LOSES);
        } else if (CardLedger.workSeconds() < (hasHadKernel ? WORTH_OPENING : WORTH_TRYING)) {
            revise(Verdict.Outcome.BRIEF);
        } else if (hasHadKernel) {
            revise(Verdict.Outcome.GAINS);
        }
    }

    private synchronized void countWork() {
        double seconds = 1e-9 * host.spent() / ByMerit.THREADS;
        CardLedger.countWork(seconds - countedSeconds);
        countedSeconds = seconds;
    }

    @Override
    long hotNanos() {
        return HOT_NANOS_PER_THREAD * ByMerit.THREADS;
    }

    @Override
    boolean isReady() {
        return kernel != null;
    }

    /** Tells whether the card is likely to take a leaf's items soon. */
    boolean isExpected() {
        return isPromised || isReady() && !hasLost && CardLedger.trial() != 0;
    }

    @Override
    boolean suits(double onHost) {
        return onHost >= LEAST_SECONDS && inPlace.mayWork();
    }

    /** Says nothing but in the report, since the host still has its kernel. */
    @Override
    void refused(Refusal why) {
        explain(why.getMessage());
    }

    @Override
    String earlierLoss() {
        return "opening it did not pay in an earlier run";
    }

    @Override
    void explain(String reason) {
        site.explainCard(reason);
    }

    private static int rivals(int threads) {
        return Math.max(threads, ByMerit.THREADS / LEAF_HANDICAP);
    }

    /** Once the card is open, a site is worth trying much sooner, even one that lost in an earlier run. */
    @Override
    int haste() {
        return Card.isOpen() ? HASTE : 1;
    }

    @Override
    long share(long items, int threads) {
        if (!isWanted(items, threads) || !CardLedger.claim(threads == 1 ? patience(items) : 0)) {
            return 0;
        }
        long share = threads > 1 || isWanted(items, threads) ? fitting(items, threads) : 0; // The launch before may have lost.
        if (share == 0) {
            CardLedger.release();
        }
        return share;
    }

    private synchronized boolean isWanted(long items, int threads) {
        int current = CardLedger.trial();
        boolean isFirstWholeJob = threads > 1 && !hasSeenWholeJob; // What leaves have launched says little about it.
        hasSeenWholeJob |= isFirstWholeJob;
        if (current != 0 && current != trial || isFirstWholeJob) {
            trial = current;
            launches = losses = 0;
            itemSeconds = 0;
            hasLost = false;
        }
        CardKernel ready = kernel;
        if (ready != null && ready.isStale()) {
            hurry();
            return false;
        }
        double onHost = hostSeconds(items, rivals(threads));
        boolean isComparable = onHost >= LEAST_SECONDS && !Double.isInfinite(onHost) && inPlace.isSettled();
        if (isComparable) {
            calmItemSeconds = Math.min(calmItemSeconds, Math.min(hostSeconds(1, 1), 2e-9 * host.kernelItemNanos()));
        }
        isCheckingHost &= threads == 1;
        return items > 0 && ready != null && current != 0 && !hasLost && !isCheckingHost && isComparable;
    }

    /** Returns how long a leaf should wait for its turn, which pays only if all the threads' turns pass quickly. */
    private synchronized double patience(long items) {
        double alone = calmItemSeconds * items;
        boolean pays = launches == 0 ? alone > 2 * PIECE_SECONDS : 2 * ByMerit.THREADS * launchSeconds < alone;
        return pays ? alone / LEAF_HANDICAP : 0;
    }

    /** Returns as many of some items as one launch should take, or 0 if it is time to time the host again. */
    private synchronized long fitting(long items, int threads) {
        double onHost = hostSeconds(items, rivals(threads));
        if (threads > 1 && onlyReads && launches >= nextCheck && CLEAR_LEAD * launchSeconds > onHost && !CardLedger.hasWrites()) {
            nextCheck = CHECK_SPACING * launches;
            isCheckingHost = true;
            return 0;
        }
        double fitting = PIECE_SECONDS / (itemSeconds > 0 ? itemSeconds : onHost / items);
        return 2 * fitting >= items ? items : Math.max((long) fitting, 1);
    }

    @Override
    Trip newTrip(long items, int threads) {
        return new Trip("cuda", DEADLINE * hostSeconds(items, rivals(threads)) + GRACE_SECONDS);
    }

    @Override
    PieceResults carry(Job job, Items items, Trip trip, boolean mustFinish) {
        CardKernel ready = kernel;
        PieceResults results = job.placement.resultsFor(job.placement.plan.onMirror, items);
        Outcome outcome = ready == null ? Outcome.HANDED_BACK : run(ready, job, items, results, trip);
        if (outcome == Outcome.COMMITTED) {
            return results;
        }
        synchronized (this) {
            boolean mayPass = outcome == Outcome.PINNED || outcome == Outcome.INTERRUPTED || outcome == Outcome.HANDED_BACK;
            hasLost = !mayPass || ++losses >= LOSSES;
            if (outcome == Outcome.BROKEN || outcome == Outcome.HANDED_BACK && ++handBacks == MAX_HAND_BACKS) {
                kernel = null;
            }
        }
        throw ready == null ? new Refusal(Scope.LAUNCH, "the GPU has been given up") : ready.refusalFor(outcome);
    }

    @Override
    synchronized void launched(long items, long jobSize, int threads, Trip trip) {
        double onHost = calmItemSeconds * items / Math.min(rivals(threads), items);
        double launch = trip.copySeconds + trip.kernelSeconds;
        double cost = launch + CardLedger.takeFaultSeconds() + drainSeconds * items / rivals(threads);
        double calm = calmItemSeconds * items;
        itemSeconds = trip.kernelSeconds / items;
        launchSeconds = launches < SETTLING_LAUNCHES ? trip.kernelSeconds : launch;
        host.credit(1e9 * calm);
        countWork();
        if (!onlyReads) {
            CardLedger.noteWrite();
        }
        CardLedger.book(calm / ByMerit.THREADS, cost * threads / ByMerit.THREADS, Card.bytesEverShared());
        double judged = ++launches <= SETTLING_LAUNCHES ? trip.kernelSeconds : cost;
        losses = MARGIN * judged < onHost ? 0 : losses + 1;
        savings = Math.max(Math.min(savings + onHost - judged, MAX_SAVINGS), 0);
        hasLost = losses >= LOSSES && savings == 0;
        if (launches == 1) {
            site.explain(null); // What kept jobs on the JVM so far no longer does.
        }
        explain(hasLost ? "cuda was slower, copies included" : null);
        CardLedger.release();
    }

    @Override
    void wasRefused(Refusal refusal, Trip trip) {
        CardLedger.book(0, trip.copySeconds + trip.kernelSeconds, Card.bytesEverShared());
        CardLedger.release();
        refused(refusal);
    }
}
