package graal_py.streams;

import graal_py.bridge.CompilerProcess;
import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import graal_py.bridge.Settings;
import graal_py.copying.Engine;
import graal_py.copying.Engine.Purpose;
import graal_py.copying.Trip;
import graal_py.streams.Plan.Ending;
import java.io.File;
import java.util.Spliterator;

/** A copier runs a job, or the start of one, on copies of its objects before the JDK's tasks begin. */
abstract class Copier {
    /** The most items that are drawn for one launch from a source that has no index. */
    private static final int MAX_DRAWN = 1 << 20;

    /** The most items whose values are made before the JDK's tasks start. A larger job's leaves launch their own. */
    static final int MAX_PREFETCHED = 1 << 22;
    /** So many work-items fold a launch: enough to fill a GPU, and few enough that combining their results costs little. */
    static final int FOLDS = 1 << 16;

    private static Engine engine;
    private static volatile Boolean hasGpu;

    /** The results of the latest launch. */
    private PieceResults results;

    static synchronized Engine engine() {
        if (engine == null) {
            Purpose purpose = Settings.current().offloadsAlways() ? Purpose.DEMANDED : Purpose.CHOSEN;
            engine = new Engine(CompilerProcess.channel(), purpose);
        }
        return engine;
    }

    /** Tells whether a GPU's driver is loaded, which can be seen without a compiler. */
    static boolean mayHaveGpu() {
        return new File("/dev/nvidiactl").exists() || new File("/dev/dxg").exists();
    }

    /** Tells whether the cuda device can run here, or throws a Refusal if there is no compiler to ask. */
    static boolean hasGpu() {
        if (hasGpu == null) {
            hasGpu = mayHaveGpu() && (Boolean) CompilerProcess.channel().request("devices.is_present", null, "cuda");
        }
        return hasGpu;
    }

    /** Runs some items on a copy and returns their results, which may be null, or throws a Refusal. */
    static PieceResults launch(Job job, Items items, Trip trip) {
        Plan plan = job.placement.plan;
        PieceResults results = PieceResults.of(plan, items, FOLDS);
        try {
            engine().run(plan.launch(job, items.isolated(), results), trip);
        } finally {
            job.site.countTrip(trip);
        }
        job.noteLaunch(trip.device);
        return results;
    }

    static void rethrow(Trip trip) {
        if (trip.thrown != null) {
            Memory.raise(trip.thrown);
        }
    }

    /** Returns how many of the items that are left the next launch should take. Their number may be a guess. */
    abstract long share(long left);

    abstract Trip newTrip();

    /** Takes note of a launch that has run. */
    void launched(long items, Trip trip) {}

    abstract void refused(Refusal refusal, Trip trip);

    /** Launches what it can of a job before the JDK's tasks start, and returns the source for those. */
    final Spliterator<?> run(Job job, Spliterator<?> source) {
        Plan plan = job.placement.plan;
        Items lying = Items.lyingIn(source, plan.source);
        if (plan.finishesJob()) {
            return finish(job, source, lying);
        }
        boolean isOneToOne = plan.ending == Ending.BUFFER || plan.ending == Ending.KEYS;
        long share = isOneToOne && !plan.isLazy && lying != null && lying.size() <= MAX_PREFETCHED ? share(lying.size()) : 0;
        if (share > 0 && tryLaunch(job, lying.slice(0, Math.min(share, lying.size())))) {
            job.prefetched = results;
        }
        return source;
    }

    /** Launches shares of a job until one is empty or refused, and returns the source of the other items. */
    private Spliterator<?> finish(Job job, Spliterator<?> source, Items lying) {
        Plan plan = job.placement.plan;
        Tally tally = new Tally(plan);
        Spliterator<?> rest = source;
        long done = 0;
        for (long share; (share = share(lying == null ? source.estimateSize() : lying.size() - done)) > 0; ) {
            Items piece = lying == null
                    ? Drawing.draw(source, plan.sourceArray, (int) Math.min(share, MAX_DRAWN))
                    : lying.slice(done, Math.min(Math.min(share, Leaf.MAX_PIECE), lying.size() - done));
            if (piece.size() == 0 || !tryLaunch(job, piece)) {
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

    private boolean tryLaunch(Job job, Items piece) {
        Trip trip = newTrip();
        try {
            results = launch(job, piece, trip);
        } catch (Refusal e) {
            refused(e, trip);
            return false;
        }
        launched(piece.size(), trip);
        rethrow(trip);
        return true;
    }
}
