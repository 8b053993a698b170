package graal_py.streams;

import graal_py.bridge.CompilerProcess;
import graal_py.bridge.Internals;
import graal_py.bridge.Launch;
import graal_py.bridge.Refusal;
import graal_py.copying.Engine;
import graal_py.copying.Trip;
import graal_py.groups.Launcher;
import graal_py.groups.Shape;
import java.util.function.IntConsumer;

/**
 * Runs {@code Range.forEach} on a device, on a copy of what its body can reach. The JVM's own way is
 * too slow to be a rival, so every launch waits for the compiler, and only a refused one stays behind.
 */
public final class RangeLauncher extends Launcher {
    private Engine engine;

    /** Tells whether the agent is running. KernelTester's JVM has these classes without it. */
    public static boolean hasAgent() {
        return Internals.hasAgent();
    }

    @Override
    public void launch(Shape shape, IntConsumer body) {
        if (shape.count() == 0) {
            return;
        }
        StreamSite site = StreamSite.of(Caller.find());
        Trip trip = new Trip(OnDemand.device());
        trip.extents = shape.extents();
        try {
            Launch.Builder ids = new Launch.Builder(null).call("one").workItem();
            engine().run(ids.call("forEach").function(body, true).build(shape.count()), trip);
        } catch (Refusal refusal) {
            site.countTrip(trip);
            site.fallBack(refusal, true, false);
            super.launch(shape, body);
            return;
        }
        site.countTrip(trip);
        site.countLaunch(trip.device, true);
        Copier.rethrow(trip);
    }

    private synchronized Engine engine() {
        if (engine == null) {
            engine = new Engine(CompilerProcess.channel(), Engine.Purpose.DEMANDED);
        }
        return engine;
    }
}
