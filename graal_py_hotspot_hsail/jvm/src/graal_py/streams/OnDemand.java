package graal_py.streams;

import graal_py.bridge.Refusal;
import graal_py.bridge.Refusal.Scope;
import graal_py.bridge.Settings;
import graal_py.copying.Trip;
import graal_py.inplace.CardKernel;
import graal_py.inplace.CardKernel.Outcome;
import graal_py.inplace.InPlace;
import graal_py.inplace.NativeKernel;
import java.util.Spliterator;

/** Waits for the compiler and launches every job, as a named device or required offloading demands. */
final class OnDemand extends Placement {
    /** A kernel in place that has met a new class is compiled again after a piece of this size. */
    private static final int PIECE = 1 << 16;
    private static final int COPIED_PIECE = 1 << 20;
    /** If so many launches on the mirror have been undone and none has been kept, the jobs work on copies. */
    private static final int MAX_UNDONE = 12;
    /** A launch that was interrupted is quicker next time, since its data has arrived. */
    private static final int ATTEMPTS = 3;

    private volatile NativeKernel kernel;
    private volatile Refusal inPlaceRefusal;
    private volatile Refusal copyRefusal;
    private CardKernel cardKernel;
    private Refusal cardRefusal;
    private int undone;
    private boolean hasCommitted;

    OnDemand(Plan plan, StreamSite site) {
        super(plan, site);
    }

    @Override
    Placement withPlan(Plan shorter) {
        return new OnDemand(shorter, site);
    }

    @Override
    Spliterator<?> start(Job job, Spliterator<?> source) {
        if (source.getExactSizeIfKnown() == 0 || job.wanted == 0) {
            return source;
        }
        if (plan.isEmpty && remotePlan().isEmpty) {
            refuse(job.site, new Refusal(plan.whyEmpty));
            return source;
        }
        if (mayWorkInPlace()) {
            Items lying = kernel == null ? Items.lyingIn(source, plan.source) : null;
            boolean needsSample = lying == null && (kernel != null || InPlace.obstacle() == null);
            if (needsSample || kernelFor(job, lying) != null) {
                return JobSpliterator.of(job, source);
            }
        }
        Spliterator<?> rest = mayCopy(job) ? copy(job, source) : source;
        return isTooLong && job.origin == null ? startShortened(job, rest) : JobSpliterator.of(job, rest);
    }

    private Spliterator<?> copy(Job job, Spliterator<?> source) {
        return new HeadStart() {
            @Override
            long share(long left) {
                return Long.MAX_VALUE;
            }

            @Override
            Trip newTrip(long items) {
                return new Trip(device());
            }

            @Override
            void refused(Refusal refusal, Trip trip) {
                if (refusal != Copier.CANNOT_FINISH) {
                    noteCopyRefusal(job, refusal);
                }
            }
        }.run(job, source);
    }

    @Override
    PieceResults carry(Job job, Items items, Trip trip, boolean mustFinish) {
        if (mayUseMirror()) {
            PieceResults results = resultsFor(plan.onMirror, items);
            if (tryMirror(job, items, results, trip)) {
                return results;
            }
        }
        return Copier.carry(job, items, trip, mustFinish);
    }

    @Override
    Plan remotePlan() {
        return plan.onMirror != plan && mayUseMirror() ? plan.onMirror : plan;
    }

    private synchronized boolean mayUseMirror() {
        return device().equals("cuda") && cardRefusal == null && (undone < MAX_UNDONE || hasCommitted);
    }

    /** Tells whether some items have run on the card's mirror of the heap. */
    private synchronized boolean tryMirror(Job job, Items items, PieceResults results, Trip trip) {
        if (cardRefusal == null && (cardKernel == null || cardKernel.isStale())) {
            cardRefusal = compiling(job, () -> cardKernel = CardContender.compile(job, items, false));
        }
        if (cardRefusal != null) {
            return false;
        }
        Outcome outcome = Outcome.INTERRUPTED;
        for (int attempt = 0; attempt < ATTEMPTS && outcome == Outcome.INTERRUPTED; attempt++) {
            outcome = CardContender.run(cardKernel, job, items, results, trip);
        }
        hasCommitted |= outcome == Outcome.COMMITTED;
        if (outcome != Outcome.COMMITTED) {
            undone++;
            job.site.explainUndoing(cardKernel.refusalFor(outcome).getMessage());
        }
        return outcome == Outcome.COMMITTED;
    }

    static String device() {
        try {
            String named = Settings.current().device;
            return named != null ? named : Copier.hasGpu() ? "cuda" : "cpu";
        } catch (Refusal e) {
            return "cpu"; // The compiler is missing, and that is reported when it is needed.
        }
    }

    private boolean mayWorkInPlace() {
        return kernel != null || inPlaceRefusal == null && device().equals("cpu");
    }

    /** Tells whether to try a launch on a copy, and if not, says why the job stays on the JVM. */
    private boolean mayCopy(Job job) {
        Refusal refusal = copyRefusal;
        if (refusal != null) {
            noteCopyRefusal(job, refusal);
        }
        return refusal == null;
    }

    private void noteCopyRefusal(Job job, Refusal refusal) {
        copyRefusal = refusal.scope == Scope.KERNEL ? refusal : null;
        job.staysOnJvm = true;
        refuse(job.site, refusal);
    }

    /** Returns a kernel that knows all the classes met so far, or else an older one, or null. */
    private NativeKernel kernelFor(Job job, Items items) {
        if (needsCompiling()) {
            synchronized (this) {
                if (needsCompiling()) {
                    inPlaceRefusal = compiling(job, () -> kernel = compileInPlace(job, items, false));
                }
            }
        }
        return kernel;
    }

    private boolean needsCompiling() {
        return inPlaceRefusal == null && (kernel == null || kernel.isStale());
    }

    /** Runs a compilation, and returns the reason if it was refused. */
    private static Refusal compiling(Job job, Runnable compilation) {
        boolean wasInterrupted = Thread.interrupted(); // That would close the files that it reads.
        job.site.beginCompiling();
        try {
            compilation.run();
            return null;
        } catch (Refusal e) {
            job.site.explainCopy(e.getMessage());
            return e;
        } finally {
            job.site.endCompiling();
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    Leaf newLeaf(Job job, Object sinks) {
        return new Leaf(job, sinks) {
            @Override
            int beginPiece(long left) {
                return job.staysOnJvm ? MAX_PIECE : !mayWorkInPlace() ? COPIED_PIECE : left < 0 ? MAX_BUFFERED : PIECE;
            }

            @Override
            boolean needsItems() {
                return !job.staysOnJvm;
            }

            @Override
            void runPiece(Items piece) {
                NativeKernel ready = job.staysOnJvm || !mayWorkInPlace() ? null : kernelFor(job, piece);
                if (ready != null) {
                    runInPlace(ready, piece);
                } else if (job.staysOnJvm || !tryCopied(piece)) {
                    runOnJvm(piece);
                }
            }

            /** Tells whether a piece has run on a copy. */
            private boolean tryCopied(Items piece) {
                if (!mayCopy(job)) {
                    return false;
                }
                Trip trip = new Trip(device());
                try {
                    runRemotely(piece, trip);
                } catch (Refusal e) {
                    noteCopyRefusal(job, e);
                    return false;
                }
                finishRemote(trip);
                return true;
            }
        };
    }
}
