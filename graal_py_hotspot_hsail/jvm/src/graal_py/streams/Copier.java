package graal_py.streams;

import graal_py.bridge.CompilerProcess;
import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import graal_py.bridge.Settings;
import graal_py.copying.Engine;
import graal_py.copying.Engine.Purpose;
import graal_py.copying.Trip;
import graal_py.inplace.Card;

/** Runs items on copies of their objects, through the compiler's process. */
final class Copier {
    /** It says only that the JDK's tasks must launch the job in pieces. */
    static final Refusal CANNOT_FINISH = new Refusal(Refusal.Scope.LAUNCH, "a kernel on a copy does not add up doubles");

    private static Engine engine;
    private static volatile Boolean hasGpu;

    private Copier() {}

    static synchronized Engine engine() {
        if (engine == null) {
            Purpose purpose = Settings.current().offloadsAlways() ? Purpose.DEMANDED : Purpose.CHOSEN;
            engine = new Engine(CompilerProcess.channel(), purpose);
        }
        return engine;
    }

    /** Tells whether the cuda device can run here, or throws a Refusal if there is no compiler to ask. */
    static boolean hasGpu() {
        if (hasGpu == null) {
            hasGpu = Card.mayExist() && (Boolean) CompilerProcess.channel().request("devices.is_present", null, "cuda");
        }
        return hasGpu;
    }

    /** Does what {@link Placement#carry} says, on a copy. */
    static PieceResults carry(Job job, Items items, Trip trip, boolean mustFinish) {
        Plan plan = job.placement.plan;
        if (mustFinish && !plan.finishesJob()) {
            throw CANNOT_FINISH;
        }
        if (plan.isEmpty) { // A bare sum of doubles has work for a mirror only.
            throw new Refusal(Refusal.Scope.LAUNCH, plan.whyEmpty);
        }
        PieceResults results = job.placement.resultsFor(plan, items);
        engine().run(plan.launch(job, items.isolated(), results), trip);
        return results;
    }

    static void rethrow(Trip trip) {
        if (trip.thrown != null) {
            Memory.raise(trip.thrown);
        }
    }
}
