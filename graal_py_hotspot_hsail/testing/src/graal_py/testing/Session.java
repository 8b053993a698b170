package graal_py.testing;

import graal_py.bridge.CompilerProcess;
import graal_py.bridge.Launch;
import graal_py.bridge.Settings;
import graal_py.copying.Engine;
import graal_py.copying.Trip;
import graal_py.groups.Shape;
import java.util.List;

/** Internal: a session holds the device and the options of the case that is running. */
public record Session(Engine engine, String device, boolean inlinesEverything, boolean hasStrictMath) {
    /** Under plain JUnit this system property may hold options, written as the agent's are. */
    private static final String OPTIONS = "graal_py.options";

    private static volatile Session current;

    public void begin() {
        current = this;
    }

    /** Returns the session that pytest has begun, or else one with a compiler in a child process. */
    static synchronized Session current() {
        if (current == null) {
            if (System.getProperty(OPTIONS) != null) {
                new Settings(System.getProperty(OPTIONS)).apply();
            }
            String device = Settings.current().device;
            List<String> flags = Settings.current().compilerFlags;
            Engine engine = new Engine(CompilerProcess.channel(), Engine.Purpose.SOLE);
            current = new Session(engine, device == null ? "sim" : device,
                    !flags.contains("--no-inline-everything"), flags.contains("--math=strict"));
        }
        return current;
    }

    Trip run(Launch launch, Shape shape) {
        Trip trip = new Trip(device);
        trip.extents = shape.extents();
        engine.run(launch, trip);
        return trip;
    }
}
