package graal_py.streams;

import graal_py.bridge.Recipe;
import graal_py.bridge.Refusal;
import graal_py.bridge.Refusal.Scope;
import graal_py.streams.Verdict.Outcome;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A contender is a way to run a kind of job other than on the JVM. It gets its kernel in the
 * background: at once if it has gained before, and otherwise when the jobs have taken long enough.
 */
abstract class Contender {
    /** The time that the jobs must have taken before the cache is read. */
    private static final long NOTICED_NANOS = 5_000_000;
    private static final long HOT_NANOS = 500_000_000;
    /** A kernel that lost is tried again after this time, if that needs no compiler. */
    static final long APPEAL_NANOS = 20_000_000_000L;
    /** After a brief run, a kernel is sought only in one that has twice as much work, and no less than 2 s on all the threads. */
    private static final long LONGER_RUN_NANOS = 2_000_000_000L * ByMerit.THREADS;
    private static final long NEVER = Long.MAX_VALUE;

    final StreamSite site;
    final Contest host;
    private final Placement placement;
    private final String way;
    private final long appealNanos;
    /** The time that the jobs will have taken when the next step is due. */
    private final AtomicLong due = new AtomicLong(NOTICED_NANOS);
    private volatile boolean isBusy;
    /** Whether an earlier run has put the next step off. */
    private volatile boolean isPutOff;
    private volatile Verdict verdict;

    Contender(String way, Placement placement, Contest host, long appealNanos) {
        this.host = host;
        this.way = way;
        this.appealNanos = appealNanos;
        this.placement = placement;
        site = placement.site;
    }

    abstract Recipe recipeFor(Job job, Items sample);

    /** Gets the kernel, or throws a Refusal. Returns false if there is none in the cache, or none worth having. */
    abstract boolean prepare(Job job, Items sample, boolean cachedOnly, boolean hasGained);

    abstract boolean isReady();

    /** Returns the time that the jobs must have taken before a compiler starts. */
    long hotNanos() {
        return HOT_NANOS;
    }

    /** Returns how many times sooner than that it should start now. */
    int haste() {
        return 1;
    }

    String earlierLoss() {
        return "the JVM was faster in an earlier run";
    }

    /** Tells the report why this way is not taken. */
    void explain(String reason) {
        site.explain(reason);
    }

    /** Takes note that no kernel will come. */
    void refused(Refusal refusal) {
        placement.refuse(site, refusal);
    }

    final boolean isDue(double heat) {
        long at = due.get();
        return at != NEVER && (heat >= at || haste() > 1 && heat * haste() >= hotNanos());
    }

    /** Tells whether the contender has no kernel, and none will come. */
    final boolean isOut() {
        return due.get() == NEVER && !isBusy && !isReady();
    }

    /** Tells whether the contender did not pay in an earlier run, and has yet to be tried in this one. */
    final boolean hasLostBefore() {
        return isPutOff && due.get() != NEVER;
    }

    /** Tells whether the contender has its kernel or will do without, and so has no need of the compiler. */
    final boolean isSettled() {
        return !isBusy && (isPutOff || due.get() == NEVER);
    }

    final void withdraw() {
        due.set(NEVER);
    }

    /** Has the next step taken at once, unless one is under way. */
    final void hurry() {
        if (!isBusy) {
            due.set(0);
        }
    }

    final void revise(Outcome outcome) {
        verdict.revise(outcome);
    }

    /** Takes the next step on a thread of its own, unless another thread has just started it. */
    final synchronized void advance(Job job, Items sample, double heat) {
        if (isBusy || !isDue(heat)) {
            return;
        }
        isBusy = true;
        isPutOff = false;
        due.set(NEVER);
        Background.start(new Runnable() {
            @Override
            public void run() {
                long next = NEVER;
                try {
                    next = verdict == null ? recall(job, sample) : obtain(job, sample);
                } catch (Refusal e) {
                    refused(e);
                } catch (RuntimeException | Error e) { // The program must not notice, even if memory ran out.
                    refused(new Refusal(Scope.LAUNCH, "internal error: " + e));
                } finally {
                    due.set(next);
                    isBusy = false;
                }
            }
        });
    }

    /** Reads the verdict of earlier runs and acts on it. Returns when the next step is due. */
    private long recall(Job job, Items sample) {
        verdict = new Verdict(way, recipeFor(job, sample), job.size, host);
        switch (verdict.outcome) {
            case UNKNOWN:
                return hotNanos();
            case REFUSED:
                throw new Refusal(verdict.reason);
            case LOSES:
                return putOff(earlierLoss(), appealNanos);
            case BRIEF:
                return putOff("earlier runs were too short to repay a kernel", Math.max(2 * verdict.workNanos, LONGER_RUN_NANOS));
            default:
                return obtain(job, sample);
        }
    }

    private long putOff(String reason, long until) {
        explain(reason);
        isPutOff = true;
        return until;
    }

    /** Loads or compiles the kernel, and records how that went. */
    private long obtain(Job job, Items sample) {
        Outcome before = verdict.outcome;
        boolean isAgain = isReady();
        site.beginCompiling();
        try {
            if (isAgain || !prepare(job, sample, true, before == Outcome.GAINS)) {
                if (before == Outcome.LOSES && !isAgain) {
                    return NEVER;
                }
                if (!isAgain) {
                    verdict.record(Outcome.UNFINISHED, "");
                }
                if (!prepare(job, sample, false, false)) {
                    verdict.record(Outcome.LOSES, "");
                    return NEVER;
                }
            } else if (before == Outcome.GAINS || before == Outcome.LOSES) {
                return NEVER;
            }
            verdict.record(Outcome.GAINS, ""); // So the next run loads it, unless this one sees it lose.
            return NEVER;
        } catch (Refusal e) {
            if (!isAgain && e.scope != Scope.SHUTDOWN) {
                verdict.record(e.scope == Scope.KERNEL ? Outcome.REFUSED : Outcome.HOT, e.getMessage());
            }
            throw e;
        } finally {
            site.endCompiling();
        }
    }
}
