package graal_py.agent;

import graal_py.bridge.Internals;
import graal_py.bridge.Messages;
import graal_py.bridge.Settings;
import graal_py.bridge.Shutdown;
import graal_py.streams.Report;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;

/** The Java agent, which the jar's manifest names and puts on the boot class path. */
public final class Agent {
    private static final int USAGE_STATUS = 2;

    private static boolean isInstalled;

    private Agent() {}

    public static void premain(String options, Instrumentation instrumentation) throws UnmodifiableClassException {
        if (isInstalled) { // JAVA_TOOL_OPTIONS may name the agent as well as the command line.
            Messages.say("the agent is named twice, and only the first options count");
            return;
        }
        isInstalled = true;
        try {
            new Settings(options).apply();
        } catch (IllegalArgumentException e) {
            Messages.say("error: " + e.getMessage());
            Runtime.getRuntime().halt(USAGE_STATUS);
        }
        if (Agent.class.getClassLoader() != null) {
            Report.giveUp("the agent's jar must be named graal-py.jar");
            return;
        }
        Internals.adopt(instrumentation);
        if (Settings.current().reports || Settings.current().requiresOffload) {
            Shutdown.atEnd(new Report());
        }
        new TaskTransformer().install(instrumentation);
    }
}
