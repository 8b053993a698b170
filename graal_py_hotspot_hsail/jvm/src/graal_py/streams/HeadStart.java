package graal_py.streams;

import graal_py.bridge.Refusal;
import graal_py.copying.Trip;
import graal_py.streams.Plan.Ending;
import java.util.Spliterator;

/** A head start runs a job, or the start of one, on a copy or a mirror before the JDK's tasks begin. */
abstract class HeadStart {
    /** The most items that are drawn for one launch from a source that has no index. */
    private static final int MAX_DRAWN = 1 << 20;

    /** The most items whose values are made before the JDK's tasks start. A larger job's leaves launch their own. */
    static final int MAX_PREFETCHED = (int) Math.max(Math.min(Runtime.getRuntime().maxMemory() / 1024, 1 << 24), 1 << 22);

    /** The results of the latest launch. */
    private PieceResults results;

    /** Returns how many of the items that are left the next launch should take. Their number may be a guess. */
    abstract long share(long left);

    abstract Trip newTrip(long items);

    /** Takes note of a launch that has run. */
    void launched(long items, Trip trip) {}

    abstract void refused(Refusal refusal, Trip trip);

    /** Launches what it can of a job before the JDK's tasks start, and returns the source for those. */
    final Spliterator<?> run(Job job, Spliterator<?> source) {
        Plan plan = job.placement.remotePlan();
        Items lying = Items.lyingIn(source, plan.source);
        if (plan.finishesJob()) {
            return finish(job, plan, source, lying);
        }
        boolean isOneToOne = plan.ending == Ending.BUFFER || plan.ending == Ending.KEYS;
        long share = isOneToOne && !plan.isLazy && lying != null && lying.size() <= MAX_PREFETCHED ? share(lying.size()) : 0;
        if (share > 0 && tryLaunch(job, lying.slice(0, Math.min(share, lying.size())), false)) {
            job.prefetched = results;
        }
        return source;
    }

    /** Launches shares of a job until one is empty or refused, and returns the source of the other items. */
    private Spliterator<?> finish(Job job, Plan plan, Spliterator<?> source, Items lying) {
        Tally tally = new Tally(plan);
        Spliterator<?> rest = source;
        long done = 0;
        for (long share; (share = share(lying == null ? source.estimateSize() : lying.size() - done)) > 0; ) {
            Items piece = lying == null
                    ? Drawing.draw(source, plan.sourceArray, (int) Math.min(share, MAX_DRAWN))
                    : lying.slice(done, Math.min(Math.min(share, Leaf.MAX_PIECE), lying.size() - done));
            if (piece.size() == 0 || !tryLaunch(job, piece, true)) {
                job.unused = lying == null && piece.size() > 0 ? piece : null;
                break;
            }
            if (results != null) {
                tally.collect(results);
            }
            done += piece.size();
            rest = lying == null ? source : lying.slice(done, lying.size() - done).spliterator();
        }
        if (done > 0 || job.unused != null) {
            job.carry = tally;
            job.origin = source;
        }
        return rest;
    }

    private boolean tryLaunch(Job job, Items piece, boolean mustFinish) {
        Trip trip = newTrip(piece.size());
        try {
            results = job.placement.launch(job, piece, trip, mustFinish);
        } catch (Refusal e) {
            refused(e, trip);
            return false;
        }
        launched(piece.size(), trip);
        Copier.rethrow(trip);
        return true;
    }
}
