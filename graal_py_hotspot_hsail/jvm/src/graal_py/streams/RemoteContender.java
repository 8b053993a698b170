package graal_py.streams;

import graal_py.bridge.Refusal;
import graal_py.copying.Trip;

/** A remote contender takes many items at a time away from the host, and is timed by the wall clock, in seconds. */
abstract class RemoteContender extends Contender {
    final InPlaceContender inPlace;
    /** The time that one thread's sinks take over the value of an item. */
    volatile double drainSeconds;

    RemoteContender(String way, Placement placement, Contest host, InPlaceContender inPlace, long appealNanos) {
        super(way, placement, host, appealNanos);
        this.inPlace = inPlace;
    }

    /** Returns how long the JVM or the kernel in place would take over some items, on so many threads. */
    final double hostSeconds(long items, int threads) {
        return 1e-9 * host.expectedNanos(items) / Math.max(Math.min(threads, items), 1);
    }

    /** Tells whether a kernel should be sought for jobs of some size, once they have taken long enough. */
    final boolean isCandidate(long jobSize) {
        return !isOut() && !isReady() && !hasLostBefore() && suits(hostSeconds(jobSize, ByMerit.THREADS));
    }

    /** Tells whether this way could help with a job that takes the host so long. */
    abstract boolean suits(double onHost);

    /** Returns how many of some items to launch now, when the host would run them on so many threads. */
    abstract long share(long items, int threads);

    abstract Trip newTrip(long items, int threads);

    /** Does what {@link Placement#carry} says. */
    abstract PieceResults carry(Job job, Items items, Trip trip, boolean mustFinish);

    /** Takes note of a launch of some of a job's items. */
    abstract void launched(long items, long jobSize, int threads, Trip trip);

    abstract void wasRefused(Refusal refusal, Trip trip);
}
