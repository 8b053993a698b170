package graal_py.copying;

import graal_py.bridge.Channel;
import graal_py.bridge.ClassFiles;
import graal_py.bridge.Launch;
import graal_py.bridge.Recipe;
import graal_py.bridge.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs launches on copies of the JVM's objects, in the compiler's process. Launches take turns, and
 * each sees all that the earlier ones wrote. One that is refused has changed nothing.
 */
public final class Engine implements AutoCloseable {
    /** The purpose of the launches decides how much a device may differ from the JVM. */
    public enum Purpose {
        /** Nothing else can run the work, so a device's limits are the kernel's. */
        SOLE,
        /** The user has asked for a device, and the JVM runs what is refused. */
        DEMANDED,
        /** A device is chosen for its speed, so the program must not be able to tell. */
        CHOSEN
    }

    /** A kernel is what lasts from one launch of a recipe to the next. */
    record Kernel(int number, Atlas atlas, Initializers initializers, SharedMemory heap) {}

    /** Several engines may share a compiler, which knows kernels by number. */
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    final Purpose purpose;
    final SharedMemory scratch = new SharedMemory();

    private final Channel channel;
    private final List<Kernel> kernels = new ArrayList<>();
    private final Map<Recipe, Kernel> byRecipe = new HashMap<>();
    private int epoch;

    public Engine(Channel channel, Purpose purpose) {
        this.channel = channel;
        this.purpose = purpose;
    }

    public boolean isBusy() {
        return channel.isBusy();
    }

    /** Compiles the kernel for launches like a sample, without running it, or throws a {@link Refusal}. */
    public void compile(Launch sample, Trip trip) {
        request("copying.compile", kernelFor(sample), sample, trip);
    }

    /** Returns once the results are in the JVM and the trip says what was thrown, or throws a {@link Refusal}. */
    public void run(Launch launch, Trip trip) {
        Kernel kernel = kernelFor(launch);
        Transfer transfer;
        do {
            kernel.initializers().runRequired();
            transfer = request("copying.launch", kernel, launch, trip);
        } while (!transfer.isCommitted);
        transfer.completeStacks();
    }

    private Transfer request(String name, Kernel kernel, Launch launch, Trip trip) {
        Transfer transfer = new Transfer(this, kernel, launch, trip);
        long start = System.nanoTime();
        try {
            List<Object> report = Channel.list(
                    channel.request(name, transfer, kernel.number(), purpose.name(), trip.device, launch.count, trip.extents));
            start = transfer.isFirst ? start : transfer.turnStart;
            double compiling = Math.max((Double) report.get(0), transfer.isFirst ? transfer.secondsBeforeCopy(start) : 0);
            trip.add(System.nanoTime() - start, compiling, (Double) report.get(1), (Long) report.get(2));
        } catch (Refusal e) {
            trip.add(System.nanoTime() - start, transfer.secondsBeforeCopy(start), 0, 0);
            if (!transfer.isCommitted) { // Otherwise the compiler died too late to matter.
                throw e;
            }
        } finally {
            transfer.nativeMemory.release();
        }
        return transfer;
    }

    private synchronized Kernel kernelFor(Launch launch) {
        if (epoch != ClassFiles.epoch()) {
            epoch = ClassFiles.epoch();
            byRecipe.clear();
        }
        Kernel kernel = byRecipe.get(launch.recipe);
        if (kernel == null) {
            Atlas atlas = new Atlas(launch.recipe.home());
            kernel = new Kernel(NUMBERS.getAndIncrement(), atlas, new Initializers(), new SharedMemory());
            kernels.add(kernel);
            byRecipe.put(launch.recipe, kernel);
        }
        return kernel;
    }

    /** Returns the HSAIL of each kernel that has been compiled. */
    public List<Object> modules() {
        return Channel.list(channel.request("copying.modules", null));
    }

    /** Hangs up, and frees the shared memory. No launch may be running. */
    @Override
    public synchronized void close() throws IOException {
        for (Kernel kernel : kernels) {
            kernel.heap().unmap();
        }
        scratch.unmap();
        channel.close();
    }
}
