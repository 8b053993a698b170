package graal_py.streams;

import graal_py.bridge.Launch;
import graal_py.bridge.Recipe;
import graal_py.bridge.Refusal;
import graal_py.inplace.NativeKernel;

/** Supplies the kernel that works in place, and has it compiled again when it meets new classes. */
final class InPlaceContender extends Contender {
    volatile NativeKernel kernel;
    /** Why there is no kernel, or no newer one. It is null as long as there may be. */
    private volatile Refusal refusal;

    private final boolean canBeCopied;

    InPlaceContender(Placement placement, Contest host, boolean canBeCopied) {
        super("in place", placement, host, APPEAL_NANOS);
        this.canBeCopied = canBeCopied;
    }

    static Launch sampleOf(Job job, Plan plan, Items items) {
        Items some = items.slice(0, Math.min(items.size(), Leaf.MAX_BUFFERED));
        return plan.launch(job, some, PieceResults.of(plan, some, Leaf.FOLDS_IN_PLACE));
    }

    @Override
    Recipe recipeFor(Job job, Items sample) {
        return sampleOf(job, job.placement.plan.inPlace, sample).recipe;
    }

    @Override
    boolean prepare(Job job, Items sample, boolean cachedOnly, boolean hasGained) {
        NativeKernel compiled = job.placement.compileInPlace(job, sample, cachedOnly);
        if (compiled != null) {
            host.restart(hasGained || host.kernelLeads());
            kernel = compiled;
        }
        return compiled != null;
    }

    @Override
    boolean isReady() {
        return kernel != null;
    }

    /** Tells whether there is a kernel, or may yet be one. */
    boolean mayWork() {
        return isReady() || refusal == null;
    }

    @Override
    void refused(Refusal why) {
        refusal = why;
        site.explainCopy(why.getMessage());
        if (why.scope != Refusal.Scope.COMPILER && (canBeCopied || isReady())) { // The job need not stay on the JVM for that.
            site.explain(why.getMessage());
        } else {
            super.refused(why);
        }
    }

    /** Takes note of a piece that the kernel has run. */
    void ran(NativeKernel used) {
        if (used.isStale() && used == kernel && refusal == null) {
            hurry();
        }
    }
}
