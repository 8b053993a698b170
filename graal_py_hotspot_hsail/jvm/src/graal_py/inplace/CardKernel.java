package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;
import static graal_py.inplace.WorkspaceLayout.FIRST_SLOT_ROOT;
import static graal_py.inplace.WorkspaceLayout.OUT_ROOT;

import graal_py.bridge.Arguments;
import graal_py.bridge.Launch;
import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import graal_py.bridge.Refusal.Scope;
import graal_py.copying.Trip;
import graal_py.inplace.Foreign.Structure;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A card kernel runs on the mirror, whole or not at all. {@code graalpy.vm.mirror.Transaction} is the other side. */
public final class CardKernel extends LiveKernel {
    /** An outcome tells what became of a launch. The order is that of {@code graalpy.vm.mirror.CardLaunch}. */
    public enum Outcome {
        COMMITTED(null),
        HANDED_BACK("an item needed the JVM, so the launch on the GPU was undone"),
        NO_ROOM("the data does not fit in the GPU's free memory"),
        TOO_MUCH_GARBAGE("the items make more objects than the GPU has room for"),
        INTERRUPTED("the JVM needed data or a pause while the GPU ran"),
        TOO_SLOW("cuda was slower"),
        PINNED("native code held an array"),
        NEEDS_NEW_ARRAYS("collections came too often"),
        TOO_MUCH_NATIVE_MEMORY("the items use too much memory outside the heap"),
        BROKEN(null);

        private final String reason;

        Outcome(String reason) {
            this.reason = reason;
        }
    }

    /** An entry of the table has so many bits for kernels that may write. Sharing one only makes snapshots larger. */
    private static final int WRITERS = 15;
    private static final AtomicInteger LOADED = new AtomicInteger();
    /** So many threads fill a card. Rows are spread out until there are about as many. */
    private static final int ENOUGH_THREADS = 1 << 20;
    private static final int MAX_ROW_SHIFT = 11, WARP_SHIFT = 5;
    public static final int WARP_SIZE = 1 << WARP_SHIFT;
    /** {@code graalpy.streams.Partial} relies on this size. */
    public static final int GROUP_SIZE = 128;
    /** A small launch gets small groups, so that it reaches more of the card's processors, unless the groups share memory. */
    private static final int SMALL_GROUP_SIZE = 32, SMALL_LAUNCH = 1 << 14;
    /** The arrays that take references from an export are small enough to be young. */
    private static final int OUTSIDE_LENGTH = 1 << 14;
    /** The logs take room in the program's heap, so a larger launch gets none. */
    private static final int MAX_LOGS = 1 << 22;
    private static final int MAX_RETRIES = 6;
    /** Native code seldom holds an array for long. */
    private static final long FIRST_PAUSE_NANOS = 100_000;
    /** A launch that has kept a thread waiting is followed by a pause, which is so many times shorter than that wait. */
    private static final int DELAY_PER_PAUSE = 32;
    private static final long WORDS_OFFSET = Memory.elementsOffset(long[].class);

    private final Card card;
    private final Slots slots;
    private final CudaDriver.Function function;
    private final boolean isSpread;
    /** A launch of no more items than this gives each of them a warp. */
    private final long mostWarps;
    private final Structure launch;
    private final Structure control;
    private final Object[] roots;
    private final long[] words;
    private final long handle;

    /** How many references to the JVM's objects the resulting objects of a thread have had. */
    private double outsidePerThread;
    private volatile boolean wasHandedBack;
    /** Whether launches get logs for {@link DeferredStores}. They do once a launch has been undone without them, and not with them. */
    private boolean hasLogs;

    CardKernel(Card card, Slots slots, Arguments reply, Target.Origin origin) {
        super(slots, origin);
        this.card = card;
        this.slots = slots;
        roots = slots.roots.clone();
        words = slots.words.clone();
        handle = SharedLibrary.track(roots);
        function = card.cuda.load(reply.text(), reply.text());
        isSpread = reply.flag();
        mostWarps = reply.number();

        Foreign foreign = card.foreign;
        control = foreign.structure("Control", slotsSize()).set("writer", 2 << LOADED.getAndIncrement() % WRITERS);
        launch = foreign.structure("CardLaunch", 0).set("function", function.handle());
        launch.set("groupMemory", reply.number()).set("privateSize", reply.number()).set("callDepth", reply.number());
        launch.set("control", control.address()).set("slots", control.end());
        launch.set("workspaceSize", control.end() + slotsSize() - control.address());
        Hotspot.require(launch.get("workspaceSize") <= Mirror.WORKSPACE_SIZE, "the kernel has too many constants for a GPU");
        launch.set("rootCount", roots.length).set("firstSlotRoot", FIRST_SLOT_ROOT).set("roles", foreign.allocate(roots.length));
        for (String table : new String[] {"addresses", "headerSizes", "sizes", "offsets"}) {
            launch.set(table, foreign.allocate((long) Long.BYTES * roots.length));
        }
        launch.set("headers", foreign.allocate((long) foreign.constant("HEADER_ROOM") * roots.length));
        setRole(OUT_ROOT, "OUTSIDE");
    }

    private long slotsSize() {
        return (long) Long.BYTES * (words.length - FIRST_SLOT_ROOT);
    }

    private void setRole(int root, String role) {
        UNSAFE.putByte(launch.get("roles") + root, (byte) card.foreign.constant(role));
    }

    @Override
    boolean isSurprised() {
        return wasHandedBack && !origin.expected().containsAll(origin.history().surprises);
    }

    /** Returns the refusal for a launch that was not committed. */
    public Refusal refusalFor(Outcome outcome) {
        return outcome == Outcome.BROKEN ? card.cuda.failure((int) card.mirror.driver.get("error")) : new Refusal(Scope.LAUNCH, outcome.reason);
    }

    /**
     * Runs all of a launch's work-items or none, and stops them if they take longer than the trip allows.
     *
     * @param packed the one of the results that the kernel fills from its start, as far as it needs, or null
     * @param results new arrays among the arguments, which the kernel only writes, or nulls. They do not stay on the card.
     */
    public Outcome run(Launch request, Trip trip, Object packed, Object... results) {
        long thread = card.hotspot.threadAddress(Thread.currentThread());
        if (thread == 0) { // A virtual thread has no poll word of its own.
            return Outcome.INTERRUPTED;
        }
        card.lock.lock();
        long start = System.nanoTime();
        try {
            launch.set("poll", card.hotspot.pollWord(thread)).set("allowedNanos", (long) (1e9 * trip.allowedSeconds));
            describeGrid(request.count);
            boolean mayHaveLogs = slots.logsRoot != 0 && threads() <= MAX_LOGS;
            hasLogs &= mayHaveLogs;
            Outcome outcome = attempt(request, packed, results);
            if (outcome == Outcome.HANDED_BACK && mayHaveLogs && !hasLogs) {
                hasLogs = true;
                outcome = attempt(request, packed, results);
                hasLogs = outcome != Outcome.HANDED_BACK;
            }
            if (outcome == Outcome.HANDED_BACK) {
                lookForSurprises(request);
            }
            return outcome;
        } finally {
            trip.kernelSeconds += 1e-9 * launch.get("kernelNanos");
            trip.copySeconds += 1e-9 * (System.nanoTime() - start - launch.get("kernelNanos"));
            slots.forgetArguments(roots);
            roots[slots.logsRoot] = null;
            setRole(slots.logsRoot, "CONSTANT");
            card.lock.unlock();
        }
    }

    /** Runs a launch, and runs it again a few times if only the moment was bad. */
    private Outcome attempt(Launch request, Object packed, Object[] results) {
        boolean hasObjects = passArguments(request, packed, results);
        Outcome outcome = hasObjects ? transactWithObjects() : transact();
        for (int retry = 0; retry < MAX_RETRIES && (outcome == Outcome.NEEDS_NEW_ARRAYS || outcome == Outcome.PINNED); retry++) {
            LockSupport.parkNanos(outcome == Outcome.PINNED ? FIRST_PAUSE_NANOS << retry : 0);
            outcome = hasObjects ? transactWithObjects() : transact();
        }
        return outcome;
    }

    /** Surveys a launch's objects again, since a work-item cannot tell which class it has met. */
    private void lookForSurprises(Launch request) {
        Inquiry inquiry = new Inquiry(card.hotspot, request, origin.expected());
        inquiry.answersAsIn(origin.transcript());
        origin.history().surprises.addAll(inquiry.expectedIn(inquiry.transcript()));
        wasHandedBack = true;
    }

    private void describeGrid(int items) {
        int rowShift = isSpread ? Math.min(Integer.SIZE - 1 - Integer.numberOfLeadingZeros(ENOUGH_THREADS / items | 1), MAX_ROW_SHIFT)
                : items <= mostWarps ? WARP_SHIFT : 0;
        int threads = items << rowShift;
        control.set("rowShift", rowShift).set("seed", ThreadLocalRandom.current().nextLong());
        launch.set("threads", threads).set("kernelNanos", 0);
        boolean isSmall = threads < SMALL_LAUNCH && launch.get("groupMemory") == 0;
        launch.set("groupSize", Math.min(isSmall ? SMALL_GROUP_SIZE : GROUP_SIZE, function.maxGroupSize()));
    }

    /** Gives each argument its slot and its role, and tells whether any of the results are objects. */
    private boolean passArguments(Launch request, Object packed, Object[] results) {
        slots.pass(request, roots, words, 0);
        UNSAFE.copyMemory(words, WORDS_OFFSET + Long.BYTES * FIRST_SLOT_ROOT, null, control.end(), slotsSize());
        boolean hasObjects = hasLogs;
        if (hasLogs) {
            roots[slots.logsRoot] = new Object[threads()];
            describeResults(slots.logsRoot);
        }
        launch.set("packedRoot", -1);
        for (int root : slots.argumentRoots) {
            if (packed != null && roots[root] == packed) {
                launch.set("packedRoot", root).set("packedSize", UNSAFE.arrayIndexScale(packed.getClass()));
            }
            if (roots[root] != null && roots[root].getClass().isArray() && Arrays.asList(results).contains(roots[root])) {
                describeResults(root);
                hasObjects |= roots[root] instanceof Object[];
            } else {
                setRole(root, "ARGUMENT");
            }
        }
        return hasObjects;
    }

    private void describeResults(int root) {
        Object array = roots[root];
        long header = Memory.elementsOffset(array.getClass());
        long size = header + (long) Array.getLength(array) * UNSAFE.arrayIndexScale(array.getClass());
        UNSAFE.putLong(launch.get("headerSizes") + Long.BYTES * root, header);
        UNSAFE.putLong(launch.get("sizes") + Long.BYTES * root, size);
        setRole(root, array instanceof Object[] ? "REFERENCE_RESULTS" : "PRIMITIVE_RESULTS");
    }

    /** Returns the number of the card's threads. It is that of the work-items if they have references as results, since no row is then shared. */
    private int threads() {
        return (int) launch.get("threads");
    }

    /** Runs the launch, and lets those who have waited go on. The next launch would else take the pager's lock before they wake. */
    private Outcome transact() {
        card.mirror.runLaunch.call(handle, launch.address());
        LockSupport.parkNanos(launch.get("delayNanos") / DELAY_PER_PAUSE);
        return Outcome.values()[(int) launch.get("outcome")];
    }

    /** Makes young arrays for the references that the results hold, runs the launch, and makes its objects real. */
    private Outcome transactWithObjects() {
        Structure export = card.mirror.export;
        launch.set("collections", card.hotspot.collections).set("birth", card.hotspot.collectionsSoFar());
        Object[][] outside = new Object[(int) (outsidePerThread * threads() / OUTSIDE_LENGTH) + 1][OUTSIDE_LENGTH];
        launch.set("outsideCapacity", (long) outside.length * OUTSIDE_LENGTH);
        roots[OUT_ROOT] = outside;
        try {
            Outcome outcome = transact();
            if (export.get("imageSize") != 0) {
                outsidePerThread = Math.max(outsidePerThread, (double) export.get("outsideCount") / threads());
            }
            if (outcome == Outcome.COMMITTED) {
                results(outside).make(threads(), export.get("imageSize"));
            }
            return outcome;
        } finally {
            roots[OUT_ROOT] = null;
        }
    }

    private ResultObjects results(Object[][] outside) {
        Object[] logs = hasLogs ? (Object[]) roots[slots.logsRoot] : null;
        ResultObjects results = new ResultObjects(card.hotspot, slots, card.mirror.export.get("image"), outside, logs);
        for (int root = FIRST_SLOT_ROOT; root < roots.length; root++) {
            if (UNSAFE.getByte(launch.get("roles") + root) == card.foreign.constant("REFERENCE_RESULTS")) {
                results.add((Object[]) roots[root], UNSAFE.getLong(launch.get("offsets") + Long.BYTES * root));
            }
        }
        return results;
    }
}
