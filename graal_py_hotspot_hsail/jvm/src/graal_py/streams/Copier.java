package graal_py.streams;

import graal_py.bridge.CompilerProcess;
import graal_py.bridge.Launch;
import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import graal_py.bridge.Settings;
import graal_py.copying.Engine;
import graal_py.copying.Engine.Purpose;
import graal_py.copying.Trip;
import java.io.File;
import java.util.Spliterator;

/** A copier runs a job, or the start of one, on copies of its objects before the JDK's tasks begin. */
abstract class Copier {
    /** The most items that are drawn for one launch from a source that has no index. */
    private static final int MAX_DRAWN = 1 << 20;

    private static Engine engine;
    private static volatile Boolean hasGpu;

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

    /** Returns the launch of some items on a copy. {@code partials} is null unless the job is a reduction. */
    static Launch launchFor(Job job, Items items, long[] partials) {
        Items own = items.isolated();
        return partials == null ? job.toEnd(own) : job.through(own).reduceInto(job.placement.plan.reduction, partials);
    }

    /** Runs some items on a copy and adds their result to the tally, or throws a Refusal. */
    static void launch(Job job, Items items, Trip trip, Tally tally) {
        long[] partials = job.placement.plan.reduction == null ? null : Tally.partialsFor(items.size());
        try {
            engine().run(launchFor(job, items, partials), trip);
        } finally {
            job.site.countTrip(trip);
        }
        job.noteLaunch(trip.device);
        if (partials != null) {
            tally.collect(partials);
        }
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

    /** Launches shares of a job until one is empty or refused, and returns the source of the other items. */
    final Spliterator<?> run(Job job, Spliterator<?> source) {
        Plan plan = job.placement.plan;
        Items lying = Items.lyingIn(source, plan.source);
        Tally tally = new Tally(plan);
        Spliterator<?> rest = source;
        long done = 0;
        for (long share; (share = share(lying == null ? source.estimateSize() : lying.size() - done)) > 0; ) {
            Items piece = lying == null
                    ? Drawing.draw(source, plan.sourceArray, (int) Math.min(share, MAX_DRAWN))
                    : lying.slice(done, Math.min(Math.min(share, Leaf.MAX_PIECE), lying.size() - done));
            if (piece.size() == 0 || !tryLaunch(job, piece, tally)) {
                rest = lying == null ? Drawing.putBack(piece, source) : rest;
                break;
            }
            done += piece.size();
            rest = lying == null ? source : lying.slice(done, lying.size() - done).spliterator();
        }
        if (done > 0 || rest != source) {
            job.carry = tally;
            job.origin = source;
        }
        return rest;
    }

    private boolean tryLaunch(Job job, Items piece, Tally tally) {
        Trip trip = newTrip();
        try {
            launch(job, piece, trip, tally);
        } catch (Refusal e) {
            refused(e, trip);
            return false;
        }
        launched(piece.size(), trip);
        rethrow(trip);
        return true;
    }
}
