package graal_py.groups;

import java.util.function.IntConsumer;

/** A launcher runs the work-items of a range. This one uses the JVM, and the agent has a subclass that uses a device. */
public class Launcher {
    private static final Launcher CURRENT = find();

    protected Launcher() {}

    public static Launcher current() {
        return CURRENT;
    }

    /** Looks for the agent only now, so that a program with no range loads none of this. */
    private static Launcher find() {
        try { // The agent puts its jar on the boot class path.
            Class<?> onDevice = Class.forName("graal_py.streams.RangeLauncher", true, null);
            boolean hasAgent = (Boolean) onDevice.getMethod("hasAgent").invoke(null);
            return hasAgent ? (Launcher) onDevice.getConstructor().newInstance() : new Launcher();
        } catch (ReflectiveOperationException noAgent) {
            return new Launcher();
        }
    }

    /** Runs all the work-items, and then throws what the lowest failing one threw. */
    public void launch(Shape shape, IntConsumer body) {
        Failure failure = Group.runAll(shape, body);
        if (failure != null) {
            Launcher.<RuntimeException>raise(failure.thrown());
        }
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void raise(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
