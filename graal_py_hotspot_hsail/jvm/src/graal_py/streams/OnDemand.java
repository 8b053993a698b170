package graal_py.streams;

import graal_py.bridge.Refusal;
import graal_py.bridge.Refusal.Scope;
import graal_py.bridge.Settings;
import graal_py.copying.Trip;
import graal_py.inplace.InPlace;
import graal_py.inplace.NativeKernel;
import java.util.Spliterator;

/** Waits for the compiler and launches every job, as a named device or required offloading demands. */
final class OnDemand extends Placement {
    /** A kernel in place that has met a new class is compiled again after a piece of this size. */
    private static final int PIECE = 1 << 16;
    private static final int COPIED_PIECE = 1 << 20;

    private volatile NativeKernel kernel;
    private volatile Refusal inPlaceRefusal;
    private volatile Refusal copyRefusal;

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
        if (plan.isEmpty) {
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
        return new Copier() {
            @Override
            long share(long left) {
                return Long.MAX_VALUE;
            }

            @Override
            Trip newTrip() {
                return new Trip(device());
            }

            @Override
            void refused(Refusal refusal, Trip trip) {
                noteCopyRefusal(job, refusal);
            }
        }.run(job, source);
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
                    compile(job, items);
                }
            }
        }
        return kernel;
    }

    private boolean needsCompiling() {
        return inPlaceRefusal == null && (kernel == null || kernel.isStale());
    }

    private void compile(Job job, Items items) {
        boolean wasInterrupted = Thread.interrupted(); // That would close the files that it reads.
        job.site.beginCompiling();
        try {
            kernel = InPlaceContender.compile(job, items, false);
        } catch (Refusal e) {
            inPlaceRefusal = e;
            job.site.explainCopy(e.getMessage());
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
                    runCopied(piece, trip);
                } catch (Refusal e) {
                    noteCopyRefusal(job, e);
                    return false;
                }
                finishCopied(trip);
                return true;
            }
        };
    }
}
