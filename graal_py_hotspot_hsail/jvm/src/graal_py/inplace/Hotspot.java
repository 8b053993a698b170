package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import graal_py.bridge.Slot;
import java.lang.reflect.Array;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** Knows how the running JVM lays out its heap. Making one checks that against probe objects, or throws a Refusal. */
final class Hotspot {
    private static final int NEWEST_KNOWN_JDK = 25;
    private static final int FIRST_JDK_WITH_DOWNCALLS = 22;
    private static final int MAX_ALIGNMENT = 16;
    private static final int COMPACT_HUB_SHIFT = 10;
    private static final int LOCKER_RETRIES = 1000;
    private static final int PROBE_ATTEMPTS = 100;
    /** A thread's poll word has this value unless a safepoint is wanted. The address of a page follows it. */
    private static final long DISARMED = ~1L;
    /** It lies no further than this beyond the field that holds the base of the stack. */
    private static final int POLL_WORD_REACH = 512;
    private static final int PAGE_MASK = 4095;

    final SharedLibrary jdk = SharedLibrary.ofJdk();
    private final VmStructs vm = new VmStructs(jdk);

    /** What the compiler must know. It is the same on each run with the same JDK and flags. */
    final Map<String, Integer> layout = new LinkedHashMap<>();
    final int referenceSize = UNSAFE.arrayIndexScale(Object[].class);
    final int hubShift;
    final int hubOffset;
    final int arrayLengthOffset;
    final long oopBase;
    final long klassBase;
    /** The base of the card table if a card mark is all that a store needs, and otherwise 0. */
    final long cardTable;
    /** The address of the count of collections if only young arrays can do without barriers, and otherwise 0. */
    final long collections;
    final boolean needsDowncall;

    private final long collectionCount;
    private final int oopShift;
    private final int klassShift;
    private final long klassOfMirror;
    private final long threadOffset = UNSAFE.objectFieldOffset(Thread.class, "eetop");
    private final long stackBase;
    private final long stackSize;
    private final long pollOffset;

    Hotspot() {
        boolean isG1 = vm.isOn("UseG1GC");
        require(isG1 || vm.isOn("UseParallelGC") || vm.isOn("UseSerialGC"), "the collector is not G1, Parallel or Serial");
        require(vm.isOn("UseCompressedClassPointers"), "class pointers are not compressed");
        require(vm.isOn("CompactStrings"), "strings are not compact");
        require(!vm.isOn("CheckJNICalls"), "JNI calls are checked");
        int alignment = vm.intFlag("ObjectAlignmentInBytes", Long.BYTES);
        require(alignment <= MAX_ALIGNMENT, "objects are aligned to more than " + MAX_ALIGNMENT + " bytes");

        boolean isCompact = vm.isOn("UseCompactObjectHeaders");
        boolean isCompressed = referenceSize < Long.BYTES;
        hubOffset = isCompact ? Integer.BYTES : Long.BYTES;
        hubShift = isCompact ? COMPACT_HUB_SHIFT : 0;
        arrayLengthOffset = hubOffset + Integer.BYTES;
        oopBase = isCompressed ? UNSAFE.getLong(encoding("CompressedOops", "_narrow_oop", "_base")) : 0;
        oopShift = isCompressed ? UNSAFE.getInt(encoding("CompressedOops", "_narrow_oop", "_shift")) : 0;
        klassBase = UNSAFE.getLong(encoding("CompressedKlassPointers", "_narrow_klass", "_base"));
        klassShift = UNSAFE.getInt(encoding("CompressedKlassPointers", "_narrow_klass", "_shift"));
        klassOfMirror = UNSAFE.getInt(vm.place("java_lang_Class::_klass_offset"));
        collectionCount = UNSAFE.getLong(vm.place("Universe::_collectedHeap")) + vm.place("CollectedHeap::_total_collections");
        collections = isG1 ? collectionCount : 0;
        long table = UNSAFE.getLong(UNSAFE.getLong(vm.place("BarrierSet::_barrier_set")) + vm.place("CardTableBarrierSet::_card_table"));
        cardTable = isG1 ? 0 : UNSAFE.getLong(table + vm.place("CardTable::_byte_map_base"));
        require(isG1 || cardTable != 0, "the card table's base is 0");
        needsDowncall = Runtime.version().feature() >= FIRST_JDK_WITH_DOWNCALLS;
        stackBase = vm.place("JavaThread::_stack_base");
        stackSize = vm.place("JavaThread::_stack_size");
        pollOffset = findPollWord();

        describeObjects(alignment);
        describeKlasses();
        describeAdders();
        WorkspaceLayout.describe(layout);
        checkHeaders();
        // A thread that is short of memory gives up if kernels hold off its collection only twice.
        long retries = vm.flag("GCLockerRetryAllocationCount");
        if (retries != 0 && !needsDowncall) {
            UNSAFE.putInt(retries, Math.max(UNSAFE.getInt(retries), LOCKER_RETRIES));
        }
    }

    /** Throws a Refusal unless this is a kind of JVM whose tables are safe to read. */
    static void checkPlatform() {
        require(System.getProperty("os.name").equals("Linux") && System.getProperty("os.arch").equals("amd64"),
                "this is not Linux on x86-64");
        require(System.getProperty("java.vm.name").endsWith("Server VM"), "this JVM is not HotSpot");
        require(Runtime.version().feature() <= NEWEST_KNOWN_JDK, "this JDK is newer than " + NEWEST_KNOWN_JDK);
        require(Hotspot.class.getClassLoader() == null, "the agent is not running");
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Refusal(otherwise);
        }
    }

    private long encoding(String type, String olderMember, String field) {
        return vm.place(type + "::" + field, type + "::" + olderMember + "." + field);
    }

    private void put(String name, long value) {
        layout.put(name, Math.toIntExact(value));
    }

    private void describeObjects(int alignment) {
        put("referenceSize", referenceSize);
        put("oopShift", oopShift);
        put("oopsHaveBase", oopBase == 0 ? 0 : 1);
        put("hashShift", Memory.hashShift());
        put("hubOffset", hubOffset);
        put("hubShift", hubShift);
        put("headerSize", arrayLengthOffset);
        put("arrayLengthOffset", arrayLengthOffset);
        put("arrayBaseOffset", Memory.elementsOffset(byte[].class));
        put("referencesOffset", Memory.elementsOffset(Object[].class));
        put("wordsOffset", Memory.elementsOffset(long[].class));
        put("objectAlignment", alignment);
        put("cardShift", Integer.numberOfTrailingZeros(vm.intFlag("GCCardSizeInBytes", 512)));
    }

    private void describeAdders() {
        Class<?> striped = LongAdder.class.getSuperclass();
        put("adderBaseOffset", UNSAFE.objectFieldOffset(striped, "base"));
        put("adderCellsOffset", UNSAFE.objectFieldOffset(striped, "cells"));
        put("cellValueOffset", UNSAFE.objectFieldOffset(Slot.of(striped, "cells").type.getComponentType(), "value"));
        put("probeOffset", UNSAFE.objectFieldOffset(Thread.class, "threadLocalRandomProbe"));
    }

    private void describeKlasses() {
        put("klassShift", klassShift);
        put("klassOfMirror", klassOfMirror);
        put("mirrorOfKlass", vm.place("Klass::_java_mirror"));
        put("layoutHelper", vm.place("Klass::_layout_helper"));
        put("superCheckOffset", vm.place("Klass::_super_check_offset"));
        put("secondarySuperCache", vm.place("Klass::_secondary_super_cache"));
        put("secondarySupers", vm.place("Klass::_secondary_supers"));
        put("secondarySupersData", vm.place("Array<Klass*>::_data[0]"));
        put("elementKlass", vm.place("ObjArrayKlass::_element_klass"));
        put("initState", vm.place("InstanceKlass::_init_state"));
        put("fullyInitialized", UNSAFE.getByte(klassOf(Object.class) + vm.place("InstanceKlass::_init_state")));
    }

    private void checkHeaders() {
        Object[] probes = {new Object(), "", new byte[3], new int[5], new long[7], new String[9]};
        for (Object probe : probes) {
            boolean agrees = UNSAFE.getInt(probe, hubOffset) >>> hubShift == hubOf(probe.getClass());
            if (probe.getClass().isArray()) {
                int scale = UNSAFE.arrayIndexScale(probe.getClass());
                agrees &= UNSAFE.getInt(probe, arrayLengthOffset) == Array.getLength(probe);
                agrees &= Memory.elementsOffset(probe.getClass()) == (layout.get("arrayBaseOffset") + scale - 1 & -scale);
            }
            require(agrees, "the header of a " + probe.getClass().getTypeName() + " is not as this JVM's tables say");
        }
        long element = UNSAFE.getLong(klassOf(String[].class) + layout.get("elementKlass"));
        require(element == klassOf(String.class), "classes are not as this JVM's tables say");
    }

    /** Checks that references decode to the addresses that JNI has. A kernel's library must be loaded first. */
    void checkReferences() {
        Object[] probe = new Object[1];
        probe[0] = probe;
        long handle = SharedLibrary.track(probe);
        long offset = layout.get("referencesOffset");
        for (int attempt = 0; attempt < PROBE_ATTEMPTS; attempt++) { // A collection may come between the two reads.
            long oop = referenceSize < Long.BYTES ? Integer.toUnsignedLong(UNSAFE.getInt(probe, offset)) : UNSAFE.getLong(probe, offset);
            if (UNSAFE.getLongVolatile(null, handle) == oopBase + (oop << oopShift) && probe[0] != null) {
                return;
            }
        }
        throw new Refusal("references are not as this JVM's tables say");
    }

    private long findPollWord() {
        long thread = threadAddress(Thread.currentThread());
        for (int attempt = 0; attempt < PROBE_ATTEMPTS && thread != 0; attempt++, Thread.yield()) {
            for (long offset = 0; offset < stackBase + POLL_WORD_REACH; offset += Long.BYTES) {
                long page = UNSAFE.getLong(thread + offset + Long.BYTES);
                if (UNSAFE.getLongVolatile(null, thread + offset) == DISARMED && page != 0 && (page & PAGE_MASK) == 0) {
                    return offset;
                }
            }
        }
        throw new Refusal("this JVM's threads do not show when a safepoint is wanted");
    }

    /** Returns the address of a thread's structure, or 0 for a virtual thread. */
    long threadAddress(Thread thread) {
        return UNSAFE.getLong(thread, threadOffset);
    }

    long pollWord(long thread) {
        return thread + pollOffset;
    }

    long stackEnd(long thread) {
        return UNSAFE.getLong(thread + stackBase) - UNSAFE.getLong(thread + stackSize);
    }

    private long reserved(String field) {
        long heap = UNSAFE.getLong(vm.place("Universe::_collectedHeap"));
        return UNSAFE.getLong(heap + vm.place("CollectedHeap::_reserved") + vm.place("MemRegion::" + field));
    }

    /** Returns the first of the addresses that are reserved for the heap. */
    long heapStart() {
        return reserved("_start");
    }

    long heapEnd() {
        return heapStart() + Long.BYTES * reserved("_word_size");
    }

    /** Returns the first address that a reference cannot hold. */
    long oopLimit() {
        return referenceSize < Long.BYTES ? oopBase + (1L << Integer.SIZE + oopShift) : Long.MAX_VALUE;
    }

    /** Tells whether the heap is private memory in pages of the usual size, so that small parts can be protected. */
    boolean hasPlainPages() {
        boolean hasLargePages = vm.isOn("UseLargePages") && !vm.isOn("UseTransparentHugePages");
        return !hasLargePages && UNSAFE.getLong(vm.flag("AllocateHeapAt")) == 0;
    }

    int collectionsSoFar() {
        return UNSAFE.getIntVolatile(null, collectionCount);
    }

    private long klassOf(Class<?> type) {
        return UNSAFE.getLong(type, klassOfMirror);
    }

    /** Returns the number by which an object's header names a class. */
    int hubOf(Class<?> type) {
        return (int) (klassOf(type) - klassBase >>> klassShift);
    }
}
