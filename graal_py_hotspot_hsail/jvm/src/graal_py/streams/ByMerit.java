package graal_py.streams;

import graal_py.bridge.Refusal;
import graal_py.copying.Trip;
import graal_py.inplace.NativeKernel;
import java.util.Spliterator;
import jdk.internal.vm.annotation.DontInline;

/**
 * Runs jobs wherever they have proved fastest, and never makes them wait for the compiler. Only
 * timing can tell: a few items with long loops are worth more than millions of additions.
 */
final class ByMerit extends Placement {
    static final int THREADS = Runtime.getRuntime().availableProcessors();

    /** A shorter job has leaves that no kernel could speed up, at about four leaves to a thread. */
    private static final double TINY_NANOS = 10_000.0 * THREADS;
    /** Of the jobs that are left to the JDK alone, one in so many is timed all the same. */
    private static final int SAMPLING = 64;
    /** Once the JVM has had this long to warm up, the rest of a long job counts towards getting a kernel. */
    private static final long WARM_NANOS = 100_000_000;
    /** A job that may stop early is taken to last no longer than this. */
    private static final double LAZY_NANOS = 1e6;
    /** A leaf with this much left may go to a device by itself, since its job started too soon to go whole. */
    private static final double LONG_LEAF_SECONDS = 0.05;

    private final Contest contest = new Contest();
    private final InPlaceContender inPlace;
    private final CopyContender copy;
    private final boolean mayHaveGpu = Copier.mayHaveGpu();
    private int untimed;

    ByMerit(Plan plan, StreamSite site) {
        super(plan, site);
        inPlace = new InPlaceContender(this, contest, !plan.isLazy);
        copy = new CopyContender(this, contest, inPlace);
        if (!plan.hasWork) {
            inPlace.withdraw();
        }
        if (!plan.hasWork || plan.isLazy) { // It is not known how much of a lazy job there is to repay a copy.
            copy.withdraw();
        }
        if (site != null) {
            site.explain(plan.hasWork ? "too little work to repay a kernel" : plan.whyEmpty);
        }
    }

    @Override
    Placement withPlan(Plan shorter) {
        ByMerit next = new ByMerit(shorter, site);
        next.contest.credit(contest.spent());
        return next;
    }

    @Override
    Spliterator<?> start(Job job, Spliterator<?> source) {
        if (isTooLong) {
            return startShortened(job, source);
        }
        if (inPlace.isOut() && !isCopyCandidate() && !copy.isReady()) {
            return source;
        }
        long size = job.size = Math.min(source.estimateSize(), job.wanted);
        if (size == Long.MAX_VALUE) {
            job.size = 0; // It is unknown, so only the time that passes can tell.
            return JobSpliterator.of(job, source);
        }
        double nanos = contest.expectedNanos(size);
        if (nanos < TINY_NANOS && ++untimed % SAMPLING != 0) {
            Nap.begin(job);
            return source;
        }
        Spliterator<?> rest = copy.isReady() ? copyWhatGains(job, source) : source;
        nanos = plan.isLazy ? Math.min(nanos, LAZY_NANOS) : nanos;
        double heat = contest.spent() + nanos;
        boolean isQuiet = contest.isQuietFor(nanos) || inPlace.hasLostBefore() && !inPlace.isDue(heat);
        if (isQuiet && job.origin == null && job.prefetched == null && !isCopyCandidate() && ++untimed % SAMPLING != 0) {
            contest.credit(nanos);
            return source;
        }
        return JobSpliterator.of(job, rest);
    }

    /** Tells whether a kernel for copies should be sought once the jobs have taken long enough. */
    private boolean isCopyCandidate() {
        return (mayHaveGpu || !inPlace.mayWork()) && !copy.isOut() && !copy.isReady() && !copy.hasLostBefore();
    }

    private Spliterator<?> copyWhatGains(Job job, Spliterator<?> source) {
        return new Copier() {
            private long items;

            @Override
            long share(long left) {
                return copy.share(items = left, THREADS);
            }

            @Override
            Trip newTrip() {
                return copy.newTrip(items, THREADS);
            }

            @Override
            void launched(long count, Trip trip) {
                copy.launched(count, job.size, THREADS, trip);
            }

            @Override
            void refused(Refusal refusal, Trip trip) {
                copy.wasRefused(refusal, trip);
            }
        }.run(job, source);
    }

    @Override
    Leaf newLeaf(Job job, Object sinks) {
        return new TimedLeaf(job, sinks);
    }

    /** Times each piece, and gives the contenders a sample of the items when they need one. */
    private final class TimedLeaf extends Leaf {
        private NativeKernel kernel;
        private boolean isTrial;
        private Contender wantsSample;
        /** The number of items left in the leaf if the piece goes to a copy, and otherwise 0. */
        private long leftToCopy;
        private double heat;
        private long start;
        /** The time for an item in the piece before, and whether a kernel ran that. */
        private double lastRate;
        private boolean lastWasKernel;

        TimedLeaf(Job job, Object sinks) {
            super(job, sinks);
        }

        @Override
        @DontInline
        int beginPiece(long left) {
            wantsSample = contenderThatIsDue(left);
            boolean isLong = left > 0 && copy.isReady() && copy.hostSeconds(left, 1) > LONG_LEAF_SECONDS;
            long share = isLong ? copy.share(left, 1) : 0;
            leftToCopy = share > 0 ? left : 0;
            NativeKernel ready = inPlace.kernel;
            isTrial = share == 0 && ready != null && contest.claimTrial();
            kernel = ready != null && contest.kernelLeads() != isTrial ? ready : null;
            long size = share > 0 ? share : contest.pieceSize(kernel != null, isTrial);
            int most = share > 0 && !plan.finishesJob() ? Copier.MAX_PREFETCHED : left < 0 && needsItems() ? MAX_BUFFERED : MAX_PIECE;
            start = System.nanoTime();
            return (int) Math.min(size, most);
        }

        private Contender contenderThatIsDue(long left) {
            long spent = contest.spent();
            heat = spent < WARM_NANOS || left < 0 || plan.isLazy ? spent : spent + contest.expectedNanos(left);
            if (inPlace.isDue(heat)) {
                return inPlace;
            }
            boolean isLarge = copy.isDue(heat) && copy.hostSeconds(job.size, THREADS) >= CopyContender.LEAST_SECONDS;
            return isLarge && inPlace.isSettled() && isCopyCandidate() ? copy : null;
        }

        @Override
        boolean needsItems() {
            return kernel != null || wantsSample != null;
        }

        @Override
        void runPiece(Items piece) {
            if (wantsSample != null) {
                wantsSample.advance(job, piece, heat);
                start = System.nanoTime();
            }
            if (leftToCopy > 0) {
                copyOrRunOnJvm(piece);
            } else if (kernel != null) {
                runInPlace(kernel, piece);
                inPlace.ran(kernel);
            } else {
                runOnJvm(piece);
            }
        }

        private void copyOrRunOnJvm(Items piece) {
            Trip trip = copy.newTrip(leftToCopy, 1);
            try {
                runCopied(piece, trip);
            } catch (Refusal e) {
                copy.wasRefused(e, trip);
                runOnJvm(piece);
                return;
            }
            copy.launched(piece.size(), job.size, 1, trip);
            long launched = System.nanoTime();
            finishCopied(trip);
            drainedPrefetched((int) piece.size(), System.nanoTime() - launched);
        }

        @Override
        void drainedPrefetched(int count, long nanos) {
            copy.drainSeconds = 1e-9 * nanos / count;
        }

        @Override
        @DontInline
        void endPiece(int count) {
            if (leftToCopy > 0) {
                return;
            }
            long nanos = System.nanoTime() - start;
            boolean onKernel = kernel != null;
            contest.record(onKernel, isTrial, count, nanos, lastWasKernel != onKernel ? lastRate : 0);
            lastRate = (double) nanos / count;
            lastWasKernel = onKernel;
            if (isTrial && contest.isDecided()) {
                inPlace.revise(contest.kernelLeads());
                site.explain(contest.kernelLeads() ? null : "the JVM was faster");
            }
        }
    }
}
