package graal_py.copying;

import graal_py.bridge.Classes;
import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs the class initialisers that a kernel needs. They run between requests, since one of them
 * may start a launch of its own, or wait for a thread that does.
 */
final class Initializers {
    private final Set<Class<?>> required = new LinkedHashSet<>();
    /** Those whose initialisers have started a launch. Other threads must wait for their end. */
    private final Set<Class<?>> unfinished = new LinkedHashSet<>();

    /** Tells whether a class is initialised. If not, it will be before the next launch. */
    synchronized boolean require(Class<?> type) {
        boolean isInitialized = Classes.isInitialized(type);
        if (!isInitialized) {
            required.add(type);
        }
        return isInitialized;
    }

    synchronized boolean areDue() {
        return !required.isEmpty();
    }

    void runRequired() {
        List<Class<?>> pending;
        synchronized (this) {
            unfinished.addAll(required);
            pending = List.copyOf(unfinished);
        }
        for (Class<?> type : pending) {
            try {
                Memory.UNSAFE.ensureClassInitialized(type);
            } catch (LinkageError e) {
                Object cause = e.getCause() == null ? e : e.getCause();
                throw new Refusal(Refusal.Scope.LAUNCH, "the initialiser of " + type.getName() + " throws " + cause);
            }
        }
        synchronized (this) {
            pending.forEach(required::remove);
            unfinished.removeIf(Classes::isInitialized);
        }
    }
}
