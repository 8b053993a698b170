package graal_py.inplace;

import graal_py.bridge.Arguments;
import graal_py.bridge.Channel;
import graal_py.bridge.CompilerProcess;
import graal_py.bridge.Launch;
import graal_py.bridge.Refusal;
import java.io.File;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/** The card is the GPU that holds a mirror of the heap. {@code jvm/mirror} explains how kernels use that. */
public final class Card extends Target<CardKernel> {
    private static volatile Card instance;
    private static Refusal obstacle;

    final Foreign foreign;
    final CudaDriver cuda;
    final Mirror mirror;
    /** One launch runs at a time. */
    final ReentrantLock lock = new ReentrantLock();

    private Card(Hotspot hotspot, Foreign foreign) {
        super(hotspot, "mirror.compile");
        this.foreign = foreign;
        Interception interception = new Interception(hotspot, foreign);
        cuda = new CudaDriver(foreign);
        mirror = new Mirror(hotspot, foreign, cuda, interception);
    }

    /** Tells whether a GPU's driver is loaded, which costs nothing to see. */
    public static boolean mayExist() {
        return new File("/dev/nvidiactl").exists() || new File("/dev/dxg").exists() || System.getenv(CudaDriver.LIBRARY_VARIABLE) != null;
    }

    /** Opens the card if need be, and returns a kernel as {@link Target#kernelFor} does, or throws a Refusal. */
    public static CardKernel compile(Launch sample, boolean cachedOnly) {
        Card card = open(cachedOnly);
        return card == null ? null : card.kernelFor(sample, cachedOnly);
    }

    private static synchronized Card open(boolean cachedOnly) {
        if (instance == null && obstacle == null) {
            try {
                Hotspot hotspot = InPlace.get().hotspot;
                Hotspot.require(hotspot.hasPlainPages(), "the heap is not made of ordinary pages");
                Foreign foreign = Foreign.load(hotspot.jdk, cachedOnly);
                instance = foreign == null ? null : new Card(hotspot, foreign);
            } catch (Refusal e) {
                obstacle = e.scope == Refusal.Scope.KERNEL ? new Refusal(Refusal.Scope.LAUNCH, e.getMessage()) : e;
            }
        }
        if (obstacle != null) {
            throw obstacle;
        }
        return instance;
    }

    public static boolean isOpen() {
        return instance != null;
    }

    /** Returns all the time that the host's threads have spent on taking data back from the card. */
    public static double faultSeconds() {
        return 1e-9 * instance.mirror.pager.get("faultNanos");
    }

    /** Returns the size of all the memory that has ever been on the card. */
    public static long bytesEverShared() {
        return instance.mirror.pager.get("bytesEverShared");
    }

    /** Says how much data has moved. The card must be open. */
    public static String traffic() {
        Foreign.Structure driver = instance.mirror.driver;
        return String.format(Locale.ROOT, "%.1f MB went to the GPU, and %.1f MB came back",
                1e-6 * driver.get("bytesToCard"), 1e-6 * driver.get("bytesFromCard"));
    }

    @Override
    Map<String, Integer> facts() {
        Map<String, Integer> facts = new LinkedHashMap<>(hotspot.layout);
        facts.put("capability", cuda.capability);
        return facts;
    }

    @Override
    Channel compiler() {
        return CompilerProcess.cardChannel();
    }

    @Override
    CardKernel link(Inquiry inquiry, int arguments, Arguments reply, Origin origin) {
        return new CardKernel(this, new Slots(hotspot, inquiry, arguments, reply), reply, origin);
    }
}
