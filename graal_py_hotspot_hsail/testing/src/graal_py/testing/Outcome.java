package graal_py.testing;

import graal_py.bridge.Memory;
import graal_py.bridge.MethodCall;
import graal_py.groups.Failure;
import graal_py.groups.Group;
import graal_py.groups.Shape;
import java.util.Objects;
import java.util.function.IntConsumer;

/** Internal: how a run ended. The class name is null if it threw nothing, and the work-item then -1. */
public record Outcome(String className, String message, int workItem, Throwable thrown) {
    public static final Outcome NORMAL = new Outcome(null, null, -1, null);

    static Outcome of(Throwable thrown, int workItem) {
        return thrown == null
                ? NORMAL
                : new Outcome(thrown.getClass().getName(), thrown.getMessage(), workItem, thrown);
    }

    /** On the JVM, as a device would do it: all work-items run, and the lowest failure counts. */
    static Outcome onJvm(Shape shape, IntConsumer workItem) {
        Failure lowest = Group.runAll(shape, workItem);
        return lowest == null ? NORMAL : of(lowest.thrown(), lowest.workItem());
    }

    /** Takes null for a group that is left to the default. */
    public static Outcome onJvm(MethodCall call, int[] sizes, int[] group) {
        return onJvm(new Shape(sizes, group), call::invoke);
    }

    /** Does nothing for null. */
    static void rethrow(Throwable thrown) {
        if (thrown != null) {
            Memory.raise(thrown);
        }
    }

    /** Java leaves the text of two exceptions open. */
    boolean matches(Outcome other) {
        boolean isFreeText = NullPointerException.class.getName().equals(className)
                || ClassCastException.class.getName().equals(className);
        return Objects.equals(className, other.className) && workItem == other.workItem
                && (isFreeText || Objects.equals(message, other.message));
    }

    @Override
    public String toString() {
        String text = (message == null ? "" : ": " + message) + (workItem < 0 ? "" : " in work-item " + workItem);
        return className == null ? "nothing" : className + text;
    }
}
