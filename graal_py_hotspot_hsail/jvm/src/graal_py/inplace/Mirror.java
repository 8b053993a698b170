package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Messages;
import graal_py.inplace.Foreign.Structure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Sets up the native structures that keep the heap and its mirror on a card coherent. Their classes explain them. */
final class Mirror {
    /** No kernel's control words and slots take more. */
    static final int WORKSPACE_SIZE = 64 << 10;

    private static final long MAX_SCRATCH = (1L << 31) - (1 << 25); // A handle is an offset that fits in an int.
    private static final int STAGING_SIZE = 4 << 20;
    private static final int PARAMETERS = 9;
    /** It is room enough for any of the C library's locks, and for two words. */
    private static final int CELL_SIZE = 64;

    final Structure driver;
    final Structure pager;
    final Structure export;
    final SharedLibrary.Entry runLaunch;

    private final Foreign foreign;
    private final Hotspot hotspot;
    private final CudaDriver cuda;
    private final List<Structure> parts = new ArrayList<>();
    private final List<String> names = new ArrayList<>();

    Mirror(Hotspot hotspot, Foreign foreign, CudaDriver cuda, Interception interception) {
        this.hotspot = hotspot;
        this.foreign = foreign;
        this.cuda = cuda;
        Structure libc = part("Libc");
        for (Object function : libc.fields()) {
            libc.set((String) function, hotspot.jdk.find((String) function));
        }
        driver = part("Driver").set("context", cuda.context).set("stream", cuda.newStream()).set("sideStream", cuda.newStream());
        for (Object field : driver.set("cell", cell()).fields()) {
            if (((String) field).startsWith("cu")) {
                driver.set((String) field, cuda.find((String) field));
            }
        }
        pager = part("Pager").set("mutex", cell()).set("waiting", cell());
        export = part("Export").set("shapeShift", WorkspaceLayout.SHAPE_SHIFT);
        divideAddresses();
        makeTables();
        describeOops();
        prepareCourier(interception.memoryFile);
        prepareTransaction();
        Structure entries = part("Entries").set("cell", cell());
        connectParts();
        UNSAFE.putLong(foreign.library.find("graal_py_entries"), entries.address());
        runLaunch = new SharedLibrary.Entry(foreign.library.find("graal_py_runLaunch"), hotspot.needsDowncall);
        Hotspot.require((int) foreign.call("pthread_create", cell(), 0, foreign.library.find("graal_py_runCourier"), 0) == 0,
                "no thread can be started");
        interception.install(entries);
    }

    private long cell() {
        return foreign.allocate(CELL_SIZE);
    }

    private Structure part(String type) {
        names.add(type.toLowerCase(Locale.ROOT));
        parts.add(foreign.structure(type, 0));
        return parts.get(parts.size() - 1);
    }

    /** Points each field that is named for a part to that part. */
    private void connectParts() {
        for (Structure part : parts) {
            for (Object field : part.fields()) {
                if (names.contains(field)) {
                    part.set((String) field, parts.get(names.indexOf(field)).address());
                }
            }
        }
    }

    /** Gives the scratch area whole sections beside the heap, on the side where references reach further. The windows come last. */
    private void divideAddresses() {
        long section = foreign.constant("SECTION");
        long start = hotspot.heapStart();
        long end = hotspot.heapEnd();
        long below = start & -section;
        long above = end + section - 1 & -section;
        long roomBelow = Math.min(below - (hotspot.oopBase + section & -section), MAX_SCRATCH);
        long roomAbove = Math.min((hotspot.oopLimit() & -section) - above, MAX_SCRATCH);
        Hotspot.require(Math.max(roomBelow, roomAbove) > 0, "the heap leaves no addresses for a GPU's new objects");
        Hotspot.require((start | end) % foreign.constant("CHUNK") == 0, "the heap is not aligned");
        long scratch = roomAbove > roomBelow ? above : below - roomBelow;
        long scratchSize = Math.max(roomBelow, roomAbove);
        long origin = Math.min(scratch, below);
        part("Scratch").set("address", scratch).set("maxSize", scratchSize);
        pager.set("heapStart", start).set("heapEnd", end).set("origin", origin);
        long sections = (Math.max(scratch + scratchSize, above) - origin) / section;
        pager.set("sectionCount", sections + foreign.constant("WINDOW_COUNT"));
        prepareWindows(sections * foreign.constant("CHUNKS_PER_SECTION"));
    }

    private void prepareWindows(long firstChunk) {
        long size = (long) Long.BYTES * foreign.constant("DIRECTORY_LENGTH");
        Structure windows = part("Windows").set("firstChunk", firstChunk).set("cardDirectory", cuda.allocateOnCard(size));
        windows.set("cell", cell()).set("starts", foreign.allocate((long) Long.BYTES * foreign.constant("WINDOW_COUNT")));
    }

    private void makeTables() {
        long sections = pager.get("sectionCount");
        long chunks = sections * foreign.constant("CHUNKS_PER_SECTION");
        pager.set("cardTable", cuda.allocateOnCard(Long.BYTES * chunks));
        pager.set("table", foreign.allocate(Long.BYTES * chunks)).set("stamps", foreign.allocate(Long.BYTES * chunks));
        pager.set("states", foreign.allocate(chunks)).set("reaches", foreign.allocate(chunks + 1));
        pager.set("allocations", foreign.allocate(Long.BYTES * sections)).set("isTableStale", foreign.allocate(sections));
        pager.set("writers", foreign.allocate(Character.BYTES * sections));
        pager.set("lackNothing", foreign.allocate(Character.BYTES * sections));
        Structure demand = part("Demand").set("cardMisses", cuda.allocateOnCard(Character.BYTES * chunks));
        demand.set("misses", cuda.allocatePinned(Character.BYTES * chunks));
        demand.set("readers", foreign.allocate(Character.BYTES * chunks)).set("writers", foreign.allocate(Character.BYTES * chunks));
        demand.set("credits", foreign.allocate(chunks)).set("wishes", foreign.allocate(chunks)).set("hasWishes", foreign.allocate(sections));
    }

    private void describeOops() {
        Structure oops = part("Oops").set("size", hotspot.referenceSize).set("base", hotspot.oopBase);
        oops.set("shift", hotspot.layout.get("oopShift")).set("lengthOffset", hotspot.arrayLengthOffset);
        oops.set("elementsOffset", hotspot.layout.get("referencesOffset"));
        oops.set("cardTable", hotspot.cardTable).set("cardShift", hotspot.layout.get("cardShift"));
    }

    private void prepareCourier(int memoryFile) {
        Structure courier = part("Courier").set("memoryFile", memoryFile);
        courier.set("staging", cuda.allocatePinned(STAGING_SIZE)).set("stagingSize", STAGING_SIZE);
        for (String semaphore : List.of("ordered", "delivered")) {
            foreign.call("sem_init", courier.set(semaphore, cell()).get(semaphore), 0, 0, 0);
        }
        String advice = "Run it again with the option device=cpu.";
        courier.set("lostMessage", foreign.text(Messages.PREFIX + "error: the program's data was lost on the GPU (%s). " + advice + "\n"));
        courier.set("systemReason", foreign.text("the system refuses to change the heap's memory"));
    }

    private void prepareTransaction() {
        long parameters = foreign.allocate(Long.BYTES * PARAMETERS);
        long addresses = foreign.allocate(Long.BYTES * PARAMETERS);
        for (long offset = 0; offset < Long.BYTES * PARAMETERS; offset += Long.BYTES) {
            UNSAFE.putLong(addresses + offset, parameters + offset);
        }
        Structure transaction = part("Transaction").set("parameters", parameters).set("parameterAddresses", addresses);
        transaction.set("workspace", cuda.allocateOnCard(WORKSPACE_SIZE)).set("returned", cuda.allocatePinned(CELL_SIZE));
        transaction.set("seen", cuda.allocatePinned(CELL_SIZE)).set("smallResults", cuda.allocatePinned(foreign.constant("SMALL_RESULTS")));
        transaction.set("cell", cell());
    }
}
