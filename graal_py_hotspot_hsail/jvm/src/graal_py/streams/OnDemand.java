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
    /** A kernel that has met a new class is compiled again after a piece of this size. */
    private static final int PIECE = 1 << 16;

    private volatile NativeKernel kernel;
    private volatile Refusal inPlaceRefusal;
    private volatile Refusal copyRefusal;

    OnDemand(Plan plan, StreamSite site) {
        super(plan, site);
    }

    @Override
    Spliterator<?> start(Job job, Spliterator<?> source) {
        if (source.getExactSizeIfKnown() == 0) {
            return source;
        }
        if (plan.whyNotInPlace != null) {
            job.site.fallBack(new Refusal(plan.whyNotInPlace), plan.isRequired);
            return source;
        }
        String device = device();
        if (device.equals("cpu") && (kernel != null || inPlaceRefusal == null)) {
            Items lying = Items.lyingIn(source, plan.source);
            if (lying == null ? InPlace.obstacle() == null : kernelFor(job, lying) != null) {
                return JobSpliterator.of(job, source);
            }
        }
        if (!mayCopy(job, device)) {
            return source;
        }
        Spliterator<?> rest = new Copier() {
            @Override
            long share(long left) {
                return Long.MAX_VALUE;
            }

            @Override
            Trip newTrip() {
                return new Trip(device);
            }

            @Override
            void refused(Refusal refusal, Trip trip) {
                noteCopyRefusal(job, refusal);
            }
        }.run(job, source);
        job.staysOnJvm = true;
        return JobSpliterator.of(job, rest);
    }

    private String device() {
        try {
            String named = Settings.current().device;
            return named != null ? named : plan.whyNotCopied == null && Copier.hasGpu() ? "cuda" : "cpu";
        } catch (Refusal e) {
            return "cpu"; // The compiler is missing, and that is reported when it is needed.
        }
    }

    /** Tells whether to try a launch on a copy, and if not, says why the job stays on the JVM. */
    private boolean mayCopy(Job job, String device) {
        Refusal refusal = copyRefusal;
        if (plan.whyNotCopied != null) {
            String obstacle = device.equals("cpu") ? InPlace.obstacle() : "";
            refusal = obstacle == null ? inPlaceRefusal
                    : new Refusal(plan.whyNotCopied + (obstacle.isEmpty() ? "" : " (" + obstacle + ")"));
        }
        if (refusal != null) {
            job.site.fallBack(refusal, plan.isRequired);
        }
        return refusal == null;
    }

    private void noteCopyRefusal(Job job, Refusal refusal) {
        copyRefusal = refusal.scope == Scope.KERNEL ? refusal : null;
        job.site.fallBack(refusal, plan.isRequired);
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
                return job.staysOnJvm ? MAX_PIECE : PIECE;
            }

            @Override
            boolean needsItems() {
                return !job.staysOnJvm;
            }

            @Override
            void runPiece(Items piece) {
                NativeKernel ready = job.staysOnJvm ? null : kernelFor(job, piece);
                if (ready != null) {
                    runInPlace(ready, piece);
                } else if (job.staysOnJvm || !tryCopied(piece)) {
                    job.staysOnJvm = true;
                    runOnJvm(piece);
                }
            }

            /** Serves a job whose items had to be drawn before its kernel could be refused in place. */
            private boolean tryCopied(Items piece) {
                if (!mayCopy(job, "cpu")) {
                    return false;
                }
                Trip trip = new Trip("cpu");
                try {
                    runCopied(piece, trip);
                } catch (Refusal e) {
                    noteCopyRefusal(job, e);
                    return false;
                }
                Copier.rethrow(trip);
                return true;
            }
        };
    }
}
