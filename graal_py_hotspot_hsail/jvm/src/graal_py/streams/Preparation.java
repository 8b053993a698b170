package graal_py.streams;

import graal_py.bridge.Cache;
import graal_py.bridge.Internals;
import graal_py.bridge.Refusal;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Loads what the first job and its verdict will need, while the program's thread rewrites the JDK's
 * first task. Later, all the cores are busy and HotSpot is compiling the program's hottest code.
 */
public final class Preparation implements Runnable {
    private static final AtomicBoolean HAS_BEGUN = new AtomicBoolean();

    private Preparation() {}

    public static void begin() {
        if (!HAS_BEGUN.getAndSet(true)) {
            Background.start(new Preparation());
        }
    }

    @Override
    public void run() {
        try {
            Internals.open();
            Cache.read("");
        } catch (Refusal | SecurityException e) {
            // The job will meet it again, and say so.
        }
    }
}
