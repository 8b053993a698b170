package graal_py.streams;

import graal_py.bridge.Launch;
import graal_py.bridge.Recipe;
import graal_py.bridge.Refusal;
import graal_py.bridge.Refusal.Scope;
import graal_py.copying.Trip;
import graal_py.inplace.Card;
import graal_py.streams.Verdict.Outcome;

/**
 * Decides when items go to a device on a copy, which they may only if no kernel can work in place.
 *
 * <p>A launch is expected to take the time of the latest copies, and a time for each item. While
 * that is longer than the host would take, launches are only probes, and are sized and spaced so
 * that they lose a small share of the time that the jobs take.
 */
final class CopyContender extends RemoteContender {
    /** No launch on a copy is quicker than this. */
    private static final double LEAST_SECONDS = 0.001;
    /** Opening and closing a GPU costs some tenths of a second, which only jobs that have run for this long can bear. */
    private static final long GPU_PATIENCE_NANOS = 3_000_000_000L;
    private static final double MARGIN = 1.1;
    private static final double PROBE_SHARE = 0.03;
    private static final double FIRST_PROBE_SECONDS = 0.05;
    /** Until it has been timed, a device is feared to be so many times slower than the host. */
    private static final double FEARED_SLOWDOWN = 10;
    /** One thread of a GPU is feared to be so many times slower than one of the host's. */
    private static final double FEARED_ITEM_SLOWDOWN = 200;
    /** While the device leads, the host is timed again after so many launches. */
    private static final int LAUNCHES_BETWEEN_TRIALS = 32;

    private volatile String device;
    /** The latest two timings. The lesser counts, since a pause can hit any one. */
    private final double[] copySeconds = {Double.NaN, Double.NaN};
    private final double[] itemSeconds = {Double.NaN, Double.NaN};
    private long probedItems;
    private double lost;
    private int losses;
    private int streak;

    CopyContender(Placement placement, Contest host, InPlaceContender inPlace) {
        super("on a copy", placement, host, inPlace, APPEAL_NANOS);
    }

    private static Launch sampleOf(Job job, Items items) {
        Plan plan = job.placement.plan;
        Items some = items.slice(0, Math.min(items.size(), Leaf.MAX_BUFFERED));
        return plan.launch(job, some.isolated(), PieceResults.of(plan, some, Placement.FOLDS));
    }

    @Override
    Recipe recipeFor(Job job, Items sample) {
        return sampleOf(job, sample).recipe;
    }

    @Override
    boolean prepare(Job job, Items sample, boolean cachedOnly, boolean hasGained) {
        if (cachedOnly) {
            return false;
        }
        Trip trip = new Trip(Copier.hasGpu() ? "cuda" : "cpu", hostSeconds(job.size, ByMerit.THREADS));
        try {
            Copier.engine().compile(sampleOf(job, sample), trip);
        } catch (Refusal e) {
            if (e.scope != Scope.LAUNCH) {
                throw e;
            }
            refused(e);
            return false;
        }
        device = trip.device;
        return true;
    }

    @Override
    long hotNanos() {
        return Card.mayExist() ? GPU_PATIENCE_NANOS * ByMerit.THREADS : super.hotNanos();
    }

    @Override
    boolean isReady() {
        return device != null;
    }

    @Override
    boolean suits(double onHost) {
        return onHost >= LEAST_SECONDS && !inPlace.mayWork();
    }

    /** Speaks of a single launch only in the report. */
    @Override
    void refused(Refusal why) {
        if (why.scope == Scope.LAUNCH) {
            site.explain(why.getMessage());
        } else {
            super.refused(why);
        }
    }

    @Override
    synchronized long share(long items, int threads) {
        double onHost = hostSeconds(items, threads);
        if (!isReady() || onHost < LEAST_SECONDS || Double.isInfinite(onHost) || Copier.engine().isBusy()) {
            return 0;
        }
        double fixed = least(copySeconds, 0);
        double onDevice = (least(itemSeconds, FEARED_SLOWDOWN * onHost / items) + drainSeconds / threads) * items;
        if (MARGIN * (fixed + onDevice) < onHost) {
            return ++streak % LAUNCHES_BETWEEN_TRIALS == 0 ? 0 : items;
        }
        double allowance = FIRST_PROBE_SECONDS + PROBE_SHARE * 1e-9 * host.spent() / ByMerit.THREADS - lost - fixed;
        if (probedItems == 0 && device.equals("cuda") && FEARED_ITEM_SLOWDOWN * hostSeconds(1, 1) > allowance) {
            return 0; // No part is smaller than one item.
        }
        double part = onDevice <= onHost ? 1 : Math.min(allowance / (onDevice - onHost), 1);
        long count = allowance <= 0 ? 0 : Math.max((long) (part * items), 1);
        return count >= Math.min(items, 2 * probedItems) ? count : 0;
    }

    private static double least(double[] latest, double unknown) {
        return Double.isNaN(latest[0]) ? unknown : Double.isNaN(latest[1]) ? latest[0] : Math.min(latest[0], latest[1]);
    }

    @Override
    Trip newTrip(long items, int threads) {
        return new Trip(device, hostSeconds(items, threads));
    }

    @Override
    PieceResults carry(Job job, Items items, Trip trip, boolean mustFinish) {
        return Copier.carry(job, items, trip, mustFinish);
    }

    @Override
    synchronized void launched(long items, long jobSize, int threads, Trip trip) {
        copySeconds[1] = copySeconds[0];
        itemSeconds[1] = itemSeconds[0];
        copySeconds[0] = trip.copySeconds;
        itemSeconds[0] = trip.kernelSeconds / items;
        probedItems = items;
        charge(trip, hostSeconds(items, threads));
        double expected = least(copySeconds, 0) + (least(itemSeconds, 0) + drainSeconds / ByMerit.THREADS) * jobSize;
        boolean gains = MARGIN * expected < hostSeconds(jobSize, ByMerit.THREADS);
        revise(gains ? Outcome.GAINS : Outcome.LOSES);
        site.explain(gains ? null : device + " was slower, copies included");
    }

    @Override
    synchronized void wasRefused(Refusal refusal, Trip trip) {
        charge(trip, 0);
        copySeconds[0] = copySeconds[1] = itemSeconds[0] = itemSeconds[1] = Double.NaN;
        device = refusal.scope == Scope.LAUNCH ? device : null;
        revise(Outcome.LOSES);
        refused(refusal);
    }

    /** Counts what a launch has lost, and counts it for more each time, so that a loser is probed ever less. */
    private void charge(Trip trip, double onHost) {
        double seconds = trip.compileSeconds + trip.copySeconds + trip.kernelSeconds;
        host.credit(1e9 * seconds * ByMerit.THREADS);
        lost += seconds > onHost ? (seconds - onHost) * ++losses : 0;
    }
}
