package graal_py.bridge;

import java.util.ArrayList;
import java.util.List;

/** The agent's options, which are those of {@code graal-py java} without their dashes. */
public final class Settings {
    private static final List<String> DEVICES = List.of("sim", "cpu", "cuda");
    private static final List<String> SWITCHES = List.of("report", "require-offload", "jdk-sums");
    /** The compiler checks the values of these. A name that ends in "=" takes one. */
    private static final List<String> FOR_COMPILER = List.of(
            "check-races", "heap-size=", "inline-everything", "no-inline-everything", "compressed-oops=", "math=",
            "max-registers=", "disable=", "substitute=", "substitutions=");

    private static volatile Settings current = new Settings(null);

    /** The device that every job must go to, or null. */
    public final String device;
    public final boolean requiresOffload;
    public final boolean reports;
    /** Whether even large sums of doubles are added as the JDK adds them, which keeps them off a GPU. */
    public final boolean keepsJdkSums;
    /** The flags for the compiler's command line. They belong in the key of whatever is cached. */
    public final List<String> compilerFlags = new ArrayList<>();

    /** Parses options that are separated by commas, or throws an IllegalArgumentException. */
    public Settings(String text) {
        List<String> options = text == null || text.isEmpty() ? List.of() : List.of(text.split(","));
        boolean checksRaces = options.contains("check-races");
        String named = checksRaces ? "sim" : null;
        for (String option : options) {
            int valueStart = option.indexOf('=') + 1;
            String name = valueStart == 0 ? option : option.substring(0, valueStart);
            if (name.equals("device=")) {
                named = option.substring(valueStart);
            } else if (FOR_COMPILER.contains(name)) {
                compilerFlags.add("--" + option);
            } else if (!SWITCHES.contains(name)) {
                throw new IllegalArgumentException("the agent has no option " + option);
            }
        }
        if (named != null && !DEVICES.contains(named) && !named.matches("cuda:\\d+")) {
            throw new IllegalArgumentException("the device must be sim, cpu, cuda or cuda:N, not " + named);
        }
        if (checksRaces && !named.equals("sim")) {
            throw new IllegalArgumentException("check-races needs device=sim");
        }
        device = named;
        requiresOffload = checksRaces || options.contains("require-offload"); // A rerun would hide a race.
        reports = options.contains("report");
        keepsJdkSums = options.contains("jdk-sums");
    }

    public static Settings current() {
        return current;
    }

    public void apply() {
        current = this;
    }

    /** Tells whether every job waits for its kernel, even if the JVM would be faster. */
    public boolean offloadsAlways() {
        return device != null || requiresOffload;
    }
}
