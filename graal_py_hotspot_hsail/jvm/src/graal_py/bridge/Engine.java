package graal_py.bridge;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Hands launches to the host, which is the compiler and the devices, in Python. */
public final class Engine {
    public interface Host {
        /** Launches with the same number have the same recipe. Fills in the launch's results. */
        void launch(int number, Classes classes, Launch launch);
    }

    private record Kernel(int number, Classes classes) {}

    /** LLVM needs far more stack than a Java thread has. */
    private static final long STACK_SIZE = 256L << 20;

    /**
     * All launches take turns on one thread. Each of them uses the whole device anyway, and each
     * then sees all that the earlier ones wrote.
     */
    private static final Executor THREAD = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(null, task, "graal-py", STACK_SIZE, false);
        thread.setDaemon(true);
        return thread;
    });

    private final Host host;
    private final Map<Recipe, Kernel> kernels = new ConcurrentHashMap<>();
    private final AtomicInteger numbers = new AtomicInteger();

    public Engine(Host host) {
        this.host = host;
    }

    /** Returns once the results are in the JVM, or throws a {@link Refusal}. */
    public void run(Launch launch) {
        Kernel kernel = kernels.computeIfAbsent(
                launch.recipe, recipe -> new Kernel(numbers.getAndIncrement(), new Classes()));
        while (!launch.isDone) {
            kernel.classes().initializeRequired();
            try {
                CompletableFuture.runAsync(() -> host.launch(kernel.number(), kernel.classes(), launch), THREAD).join();
            } catch (CompletionException e) {
                throw new Refusal("the host has failed: " + e.getCause());
            }
            if (launch.refusal != null) {
                throw new Refusal(launch.refusal);
            }
        }
        launch.completeStacks();
    }
}
