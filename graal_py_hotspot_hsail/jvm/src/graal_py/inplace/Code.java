package graal_py.inplace;

import static graal_py.bridge.Channel.list;
import static graal_py.bridge.Memory.UNSAFE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds a compiled kernel, linked to this run's classes and objects. {@code jvm/inplace/requests.py} writes it. */
final class Code {
    private static final int FIRST_JDK_WITH_ARENAS = 22;

    final SharedLibrary.Entry entry;
    final int logEntries;
    final int privateSize;
    final int stackSize;
    final boolean allocates;
    final boolean logsReferences;
    final Point[] points;
    /** The classes that were not yet initialised, so that their constants could not be folded. */
    final List<Class<?>> awaited = new ArrayList<>();

    /** The first values of the roots and of their words. */
    final Object[] roots;
    final long[] words;
    /** The root of each argument, or 0 if it is unused, and of each value that a resumer takes. */
    final int[] argumentRoots;
    int[] liveRoots = {};
    /** The root of the running thread, or 0 if the code needs none. */
    int threadRoot;
    /** The shapes of new objects, by their slots. */
    final Blueprint[] shapes;
    final Map<Integer, Class<?>> classesByHub = new HashMap<>();

    Code(Hotspot hotspot, Inquiry inquiry, int arguments, List<Object> plain) {
        SharedLibrary library = SharedLibrary.load((byte[]) plain.get(0));
        logEntries = integer(plain.get(1));
        privateSize = integer(plain.get(2));
        stackSize = integer(plain.get(3));
        allocates = (Boolean) plain.get(4);
        logsReferences = (Boolean) plain.get(5);
        points = new Point[list(plain.get(6)).size()];
        for (int number = 0; number < points.length; number++) {
            points[number] = new Point(number, list(list(plain.get(6)).get(number)), inquiry);
        }
        List<Object> slots = list(plain.get(7));
        roots = new Object[WorkspaceLayout.FIRST_SLOT_ROOT + slots.size()];
        words = new long[roots.length];
        argumentRoots = new int[arguments];
        shapes = new Blueprint[slots.size()];
        for (int slot = 0; slot < slots.size(); slot++) {
            fill(hotspot, inquiry, slot, list(slots.get(slot)));
        }
        // Closing an arena waits for a thread in a downcall, but not for one in a critical region.
        boolean mayUseArenas = threadRoot != 0 && Runtime.version().feature() >= FIRST_JDK_WITH_ARENAS;
        entry = new SharedLibrary.Entry(library.find("graal_py_slice"), hotspot.needsDowncall || mayUseArenas);
        for (Object function : list(plain.get(8))) {
            Object source = list(function).get(1);
            long address = source instanceof String name ? hotspot.jdk.find(name) : inquiry.stubAt((Long) source);
            UNSAFE.putLong(library.find((String) list(function).get(0)), address);
        }
        for (Object name : list(plain.get(9))) {
            awaited.add(inquiry.classNamed(name));
        }
    }

    private void fill(Hotspot hotspot, Inquiry inquiry, int slot, List<Object> plain) {
        int root = WorkspaceLayout.FIRST_SLOT_ROOT + slot;
        Object key = plain.get(1);
        switch ((String) plain.get(0)) {
            case "argument" -> argumentRoots[integer(key)] = root;
            case "constant" -> roots[root] = inquiry.constant(key);
            case "thread" -> threadRoot = root;
            case "live" -> {
                liveRoots = Arrays.copyOf(liveRoots, Math.max(liveRoots.length, integer(key) + 1));
                liveRoots[integer(key)] = root;
            }
            case "hub" -> {
                Class<?> type = inquiry.classNamed(key);
                words[root] = hotspot.hubOf(type);
                classesByHub.put(hotspot.hubOf(type), type);
            }
            default -> {
                words[root] = (Long) plain.get(2);
                shapes[slot] = new Blueprint(inquiry.classNamed(key), list(plain.get(3)));
            }
        }
    }

    static int integer(Object plain) {
        return ((Long) plain).intValue();
    }
}
