package graal_py.streams;

import graal_py.bridge.ClassFiles;
import graal_py.bridge.Refusal;
import graal_py.copying.Trip;
import graal_py.inplace.InPlace;
import graal_py.inplace.NativeKernel;
import java.lang.ref.WeakReference;
import java.util.Spliterator;
import java.util.concurrent.atomic.AtomicReference;

/** A placement decides where the jobs of one kind run: on the JVM, in place, on a mirror or on a copy. */
abstract class Placement {
    /** So many work-items fold a launch on a copy: enough to fill a GPU, and few enough that combining their results costs little. */
    static final int FOLDS = 1 << 16;

    final Plan plan;
    final StreamSite site;
    /** A placement is replaced once a class that has been compiled is redefined. */
    final int epoch = ClassFiles.epoch();
    volatile boolean isTooLong;
    /** The form of the plan that the kernel in place has. It is null until there is such a kernel, and then stays the same. */
    volatile Plan inPlacePlan;
    /** The placement for a shorter plan, once this one's kernel has been refused. */
    private volatile Placement successor;
    private final AtomicReference<WeakReference<PieceResults>> spare = new AtomicReference<>();

    Placement(Plan plan, StreamSite site) {
        this.plan = plan;
        this.site = site;
    }

    /** Returns the placement that new jobs go to. */
    final Placement latest() {
        return successor == null ? this : successor.latest();
    }

    /** Reports that there is no kernel for a job. Later jobs get a shorter plan, if there is one and that may help. */
    final void refuse(StreamSite where, Refusal why) {
        isTooLong |= why.scope == Refusal.Scope.KERNEL && plan.canBeShortened();
        where.fallBack(why, plan.isRequired, isTooLong);
    }

    /** Starts a job, and all later ones, under a plan that leaves more of the work to the JDK. */
    final Spliterator<?> startShortened(Job job, Spliterator<?> source) {
        synchronized (this) {
            if (successor == null) {
                successor = withPlan(plan.shortened(job));
            }
        }
        job.placement = successor;
        job.staysOnJvm = false;
        return successor.start(job, source);
    }

    /** Compiles the kernel in place for items like those given. It leaves a collector's later functions to the JDK if it must. */
    final NativeKernel compileInPlace(Job job, Items items, boolean cachedOnly) {
        if (inPlacePlan != null || plan.inPlace == plan) {
            return compileInPlace(inPlacePlan != null ? inPlacePlan : plan, job, items, cachedOnly);
        }
        try {
            return compileInPlace(plan.inPlace, job, items, cachedOnly);
        } catch (Refusal e) {
            return compileInPlace(plan, job, items, cachedOnly);
        }
    }

    private NativeKernel compileInPlace(Plan form, Job job, Items items, boolean cachedOnly) {
        NativeKernel kernel = InPlace.compile(InPlaceContender.sampleOf(job, form, items), cachedOnly);
        if (kernel != null) {
            inPlacePlan = form;
        }
        return kernel;
    }

    /** Does what {@link #carry} says, and keeps the record of it. */
    final PieceResults launch(Job job, Items items, Trip trip, boolean mustFinish) {
        try {
            PieceResults results = carry(job, items, trip, mustFinish);
            job.noteLaunch(trip.device);
            return results;
        } finally {
            job.site.countTrip(trip);
        }
    }

    /** Returns room for the results of a remote launch under a form of the plan, or null if it has none. */
    final PieceResults resultsFor(Plan form, Items items) {
        WeakReference<PieceResults> kept = spare.getAndSet(null);
        PieceResults old = kept == null ? null : kept.get();
        boolean fits = old != null && old.plan == form && old.piece.size() == items.size();
        return fits ? old.reset(items, FOLDS) : PieceResults.of(form, items, FOLDS);
    }

    /** Keeps results for the next launch, since large arrays are costly to make. */
    final void recycle(PieceResults results) {
        spare.set(new WeakReference<>(results));
    }

    /**
     * Runs some items on a mirror or a copy and returns their results, which may be null, or throws a Refusal.
     *
     * @param mustFinish whether the results must be those of a plan that {@link Plan#finishesJob finishes the job}
     */
    abstract PieceResults carry(Job job, Items items, Trip trip, boolean mustFinish);

    /** Returns the form of the plan that the next remote launch will try first. */
    abstract Plan remotePlan();

    abstract Placement withPlan(Plan shorter);

    /** Runs none, some or all of a job, and returns the source of what is left for the JDK's tasks. */
    abstract Spliterator<?> start(Job job, Spliterator<?> source);

    /** Returns the runner for one part of a job whose source {@link #start} made a {@link JobSpliterator}. */
    abstract Leaf newLeaf(Job job, Object sinks);
}
