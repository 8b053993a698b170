package graal_py.streams;

import graal_py.bridge.Refusal;
import graal_py.copying.Trip;
import graal_py.inplace.Card;
import graal_py.inplace.NativeKernel;
import graal_py.streams.Verdict.Outcome;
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
    /** A shorter job's leaves leave the mirror alone. They would fight the other threads for the data, and the next job comes soon. */
    private static final double LONG_JOB_SECONDS = 0.5;
    private static final double LONG_PIECE_NANOS = 0.3e9;

    /** With fewer threads, the compiler for a GPU waits for the other one. */
    private static final int THREADS_FOR_TWO_COMPILERS = 4;

    private final Contest contest = new Contest();
    private final InPlaceContender inPlace;
    private final CopyContender copy;
    /** It is null where there is no GPU. */
    private final CardContender card;
    private int untimed;
    private long lastUntimed = System.nanoTime();

    ByMerit(Plan plan, StreamSite site) {
        super(plan, site);
        inPlace = new InPlaceContender(this, contest, !plan.isLazy);
        copy = new CopyContender(this, contest, inPlace);
        boolean suitsCard = plan.hasWork || plan.onMirror.isGrouped && site != null; // A bare sum gains if its data is there.
        card = suitsCard && !plan.isLazy && Card.mayExist() ? new CardContender(this, contest, inPlace) : null;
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
        RemoteContender remote = remote();
        if (inPlace.isOut() && !remote.isReady() && !remote.isCandidate(Long.MAX_VALUE)) {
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
        Spliterator<?> rest = remote.isReady() ? launchWhatGains(remote, job, source) : source;
        nanos = plan.isLazy ? Math.min(nanos, LAZY_NANOS) : nanos;
        double heat = contest.spent() + nanos;
        boolean isQuiet = contest.isQuietFor(nanos) || inPlace.hasLostBefore() && !inPlace.isDue(heat);
        if (isQuiet && job.origin == null && job.prefetched == null && !remote.isCandidate(size) && ++untimed % SAMPLING != 0) {
            long now = System.nanoTime(); // The estimate may date from before the JVM warmed up.
            contest.credit(Math.min(nanos, (double) (now - lastUntimed) * THREADS));
            lastUntimed = now;
            return source;
        }
        return JobSpliterator.of(job, rest);
    }

    /** Returns the contender for items that leave the host. A mirror needs all that a kernel in place does. */
    private RemoteContender remote() {
        return card != null && inPlace.mayWork() ? card : copy;
    }

    @Override
    PieceResults carry(Job job, Items items, Trip trip, boolean mustFinish) {
        return carrier().carry(job, items, trip, mustFinish);
    }

    @Override
    Plan remotePlan() {
        return carrier() == card ? plan.onMirror : plan;
    }

    private RemoteContender carrier() {
        return copy.isReady() || card == null ? copy : card;
    }

    private static Spliterator<?> launchWhatGains(RemoteContender remote, Job job, Spliterator<?> source) {
        return new HeadStart() {
            @Override
            long share(long left) {
                return remote.share(left, THREADS);
            }

            @Override
            Trip newTrip(long items) {
                return remote.newTrip(items, THREADS);
            }

            @Override
            void launched(long count, Trip trip) {
                remote.launched(count, job.size, THREADS, trip);
            }

            @Override
            void refused(Refusal refusal, Trip trip) {
                remote.wasRefused(refusal, trip);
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
        /** The contender that takes the piece off the host, or null. */
        private RemoteContender taker;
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
            RemoteContender remote = remote();
            boolean isLong = left > 0 && remote.isReady() && remote.hostSeconds(left, 1) > LONG_LEAF_SECONDS
                    && (remote == copy || remote.hostSeconds(job.size, THREADS) > LONG_JOB_SECONDS);
            long share = isLong ? remote.share(left, 1) : 0;
            taker = share > 0 ? remote : null;
            NativeKernel ready = card != null && wouldTieUp(left) && card.isExpected() ? null : inPlace.kernel;
            isTrial = share == 0 && ready != null && contest.claimTrial();
            kernel = ready != null && contest.kernelLeads() != isTrial ? ready : null;
            long size = share > 0 ? share : contest.pieceSize(kernel != null, isTrial);
            int most = share > 0 && !remotePlan().finishesJob() ? HeadStart.MAX_PREFETCHED : left < 0 && needsItems() ? MAX_BUFFERED : MAX_PIECE;
            start = System.nanoTime();
            return (int) Math.min(size, most);
        }

        /** Tells whether even the smallest piece in place, which fills the lanes, would keep this thread's items from the card for long. */
        private boolean wouldTieUp(long left) {
            return left > 0 && contest.expectedNanos(Math.min(left, Contest.GANG)) > LONG_PIECE_NANOS;
        }

        private Contender contenderThatIsDue(long left) {
            long spent = contest.spent();
            heat = spent < WARM_NANOS || left < 0 || plan.isLazy ? spent : spent + contest.expectedNanos(left);
            if (inPlace.isDue(heat)) {
                return inPlace;
            }
            RemoteContender remote = remote();
            boolean hasRoom = inPlace.isSettled() || remote == card && THREADS >= THREADS_FOR_TWO_COMPILERS;
            return remote.isDue(heat) && hasRoom && remote.suits(remote.hostSeconds(job.size, THREADS)) ? remote : null;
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
            if (taker != null) {
                launchOrRunOnJvm(piece);
            } else if (kernel != null) {
                runInPlace(kernel, piece);
                inPlace.ran(kernel);
            } else {
                runOnJvm(piece);
            }
        }

        private void launchOrRunOnJvm(Items piece) {
            Trip trip = taker.newTrip(piece.size(), 1);
            try {
                runRemotely(piece, trip);
            } catch (Refusal e) {
                taker.wasRefused(e, trip);
                runOnJvm(piece);
                return;
            }
            taker.launched(piece.size(), job.size, 1, trip);
            long launched = System.nanoTime();
            finishRemote(trip);
            drainedPrefetched((int) piece.size(), System.nanoTime() - launched);
        }

        @Override
        void drainedPrefetched(int count, long nanos) {
            remote().drainSeconds = 1e-9 * nanos / count;
        }

        @Override
        @DontInline
        void endPiece(int count) {
            if (taker != null) {
                return;
            }
            long nanos = System.nanoTime() - start;
            boolean onKernel = kernel != null;
            contest.record(onKernel, isTrial, count, nanos, lastWasKernel != onKernel ? lastRate : 0);
            lastRate = (double) nanos / count;
            lastWasKernel = onKernel;
            if (isTrial && contest.isDecided()) {
                inPlace.revise(contest.kernelLeads() ? Outcome.GAINS : Outcome.LOSES);
                site.explain(contest.kernelLeads() ? null : "the JVM was faster");
            }
        }
    }
}
