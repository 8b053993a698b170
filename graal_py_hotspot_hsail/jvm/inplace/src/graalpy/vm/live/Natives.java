package graalpy.vm.live;

import graalpy.api.OutOfLine;
import graalpy.api.Raw;
import java.util.Collection;
import java.util.stream.Stream;

/**
 * These stand in for the JDK's native methods that kernels use most. Each does the usual case by
 * itself, and leaves the others to a method of graal_py.inplace.Services.
 */
public final class Natives {
    private static final int UNLOCKED = 1;
    private static final int LOCK_MASK = 7;
    private static final int PRIMITIVE_ARRAY = 0xc0000000;

    private Natives() {}

    /** Precedes each use of a class that the JVM had not initialised when the kernel was compiled. */
    public static void initialize(Class<?> type) {
        if (Raw.getByte(null, Klasses.ofMirror(type) + LiveLayout.initState()) != LiveLayout.fullyInitialized()) {
            initializeOnJvm(type);
        }
    }

    static int identityHashCode(Object object) {
        if (object == null) {
            return 0;
        }
        long mark = Raw.getLong(object, 0);
        int hash = (int) (mark >>> LiveLayout.hashShift()) & Integer.MAX_VALUE;
        return (mark & LOCK_MASK) == UNLOCKED & hash != 0 ? hash : hashOnJvm(object);
    }

    static boolean isInstance(Class<?> type, Object object) {
        long klass = Klasses.ofMirror(type);
        return object != null & klass != 0 && Klasses.isSubtype(Klasses.of(object), klass);
    }

    static boolean isArray(Class<?> type) {
        long klass = Klasses.ofMirror(type);
        return klass != 0 && Klasses.layoutOf(klass) < 0;
    }

    static int getLength(Object array) {
        // Each access through an array's VarHandle comes here, and a card does not have HotSpot's tables.
        boolean isUsual = array instanceof int[] || array instanceof long[] || array instanceof float[]
                || array instanceof double[] || array instanceof byte[];
        return isUsual || array != null && Klasses.layoutOf(Klasses.of(array)) < 0 ? length(array) : lengthOnJvm(array);
    }

    static Object copyOf(Object original) {
        if (isPlainAsDeclared(original)) {
            return copyFields(original);
        }
        int hub = arrayHub(original);
        if (!hasHub(original, hub)) {
            return cloneOnJvm(original);
        }
        Object copy = newArray(hub, length(original));
        for (int index = 0; index < length(original); index++) {
            copyElement(hub, original, index, copy, index);
        }
        return copy;
    }

    static void arraycopy(Object source, int from, Object target, int to, int count) {
        int hub = primitiveArrayHub(source, target);
        if (!(hasHub(source, hub) && hasHub(target, hub))) {
            if (source instanceof Object[]) {
                copyReferences(source, from, target, to, count);
            } else {
                copyAny(source, from, target, to, count);
            }
        } else if (source == null | target == null || !fits(source, from, target, to, count)) {
            arraycopyOnJvm(source, from, target, to, count);
        } else {
            for (int done = 0; done < count; done++) {
                int index = from < to ? count - 1 - done : done;
                copyElement(hub, source, from + index, target, to + index);
            }
        }
    }

    /** Copies between arrays of references of one class. The target must lie in the scratch area, where no barriers are needed. */
    @OutOfLine
    private static void copyReferences(Object source, int from, Object target, int to, int count) {
        if (!haveOneClass(source, target) || !Stops.isScratch(target) || !fits(source, from, target, to, count)) {
            arraycopyOnJvm(source, from, target, to, count);
            return;
        }
        for (int done = 0; done < count; done++) {
            long index = from < to ? count - 1 - done : done;
            Object element = Raw.getReference(source, LiveLayout.referencesOffset() + (from + index) * LiveLayout.referenceSize());
            Raw.putReference(target, LiveLayout.referencesOffset() + (to + index) * LiveLayout.referenceSize(), element);
        }
    }

    /** Copies between primitive arrays of one class, which the compiler does not know. */
    @OutOfLine
    private static void copyAny(Object source, int from, Object target, int to, int count) {
        int layout = haveOneClass(source, target) ? Klasses.layoutOf(Klasses.of(source)) : 0;
        if ((layout & PRIMITIVE_ARRAY) != PRIMITIVE_ARRAY || !fits(source, from, target, to, count)) {
            arraycopyOnJvm(source, from, target, to, count);
            return;
        }
        int scale = layout & 0xff;
        long first = layout >> 16 & 0xff;
        for (int done = 0; done < count; done++) {
            long index = from < to ? count - 1 - done : done;
            long here = first + (from + index << scale);
            long there = first + (to + index << scale);
            switch (scale) {
                case 0 -> Raw.putByte(target, there, Raw.getByte(source, here));
                case 1 -> Raw.putShort(target, there, Raw.getShort(source, here));
                case 2 -> Raw.putInt(target, there, Raw.getInt(source, here));
                default -> Raw.putLong(target, there, Raw.getLong(source, here));
            }
        }
    }

    private static boolean haveOneClass(Object first, Object second) {
        return first != null & second != null && Raw.hubOf(first) == Raw.hubOf(second);
    }

    private static boolean fits(Object source, int from, Object target, int to, int count) {
        return (from | to | count) >= 0 & count <= length(source) - from & count <= length(target) - to;
    }

    /** Uses an object in a way that no phase removes, so that a frame that stops before keeps it reachable. */
    static void keepAlive(Object object) {
        if (needsKeeping(object) && object != null) {
            Raw.getIntVolatile(object, 0);
        }
    }

    private static native boolean needsKeeping(Object object);

    static boolean compareAndSetInt(Object unsafe, Object base, long offset, int expected, int value) {
        return Raw.compareAndExchange(base, offset, expected, value) == expected;
    }

    static boolean compareAndSetLong(Object unsafe, Object base, long offset, long expected, long value) {
        return Raw.compareAndExchange(base, offset, expected, value) == expected;
    }

    /** Adds to the cell of a LongAdder that the thread uses on the JVM, or to the base if it has none. Only the JVM makes cells. */
    static void addToAdder(Object adder, long x) {
        Object cells = thread() == null ? null : Raw.getReference(adder, LiveLayout.adderCellsOffset());
        Object cell = null;
        if (cells != null) {
            long index = Raw.getInt(thread(), LiveLayout.probeOffset()) & length(cells) - 1;
            cell = Raw.getReference(cells, LiveLayout.referencesOffset() + index * LiveLayout.referenceSize());
        }
        Raw.getAndAdd(cell == null ? adder : cell, cell == null ? LiveLayout.adderBaseOffset() : LiveLayout.cellValueOffset(), x);
    }

    /** Returns the JVM's thread that runs the work-item, or null if none does. */
    private static native Thread thread();

    /** Advances ThreadLocalRandom's seed, which is in the workspace, since lanes must not share a thread's. */
    static long nextSeed(Object random) {
        return Raw.getAndAdd(Raw.heap(), LiveLayout.SEED(), 0x9e3779b97f4a7c15L);
    }

    static Collection<?> elementsOf(Stream<?> stream) {
        return elementsOnJvm(stream);
    }

    private static native void initializeOnJvm(Class<?> type);

    private static native int hashOnJvm(Object object);

    private static native int lengthOnJvm(Object array);

    private static native Collection<?> elementsOnJvm(Stream<?> stream);

    private static native Object cloneOnJvm(Object original);

    private static native void arraycopyOnJvm(Object source, int from, Object target, int to, int count);

    static native int length(Object array);

    /** Returns the hub that the compiler expects an array to have, or 0. */
    private static native int arrayHub(Object array);

    /** Returns that of either array, if it is for primitives. */
    private static native int primitiveArrayHub(Object first, Object second);

    // These three take a hub from the two above. Null passes for any array of primitives.

    private static native boolean hasHub(Object object, int hub);

    private static native Object newArray(int hub, int length);

    private static native void copyElement(int hub, Object source, int from, Object target, int to);

    /** Tells whether an object is of the very class that the compiler knows, whose clone has nothing but its fields. The next method needs that. */
    private static native boolean isPlainAsDeclared(Object object);

    private static native Object copyFields(Object object);
}
