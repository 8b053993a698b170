package graal_py.inplace;

import static graal_py.bridge.Channel.list;

import graal_py.bridge.Arguments;
import graal_py.bridge.Launch;
import graal_py.bridge.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Links a kernel's slots to this run's classes and objects. Each reply of the compiler starts with them. */
class Slots {
    /** The first values of the roots and of their words. */
    final Object[] roots;
    final long[] words;
    /** The root of each argument, or 0 if it is unused, and of each value that a resumer takes. */
    final int[] argumentRoots;
    int[] liveRoots = {};
    /** The root of the running thread, or 0 if the code needs none. */
    int threadRoot;
    /** The root of the logs of {@link DeferredStores}, or 0 in the same way. */
    int logsRoot;
    /** The shapes of new objects, by their slots. */
    final Blueprint[] shapes;
    final Map<Integer, Class<?>> classesByHub = new HashMap<>();
    /** The classes that were not yet initialised, so that their constants could not be folded. */
    final List<Class<?>> awaited = new ArrayList<>();

    Slots(Hotspot hotspot, Inquiry inquiry, int arguments, Arguments reply) {
        List<Object> slots = reply.items();
        roots = new Object[WorkspaceLayout.FIRST_SLOT_ROOT + slots.size()];
        words = new long[roots.length];
        argumentRoots = new int[arguments];
        shapes = new Blueprint[slots.size()];
        for (int slot = 0; slot < slots.size(); slot++) {
            fill(hotspot, inquiry, slot, list(slots.get(slot)));
        }
        for (Object name : reply.items()) {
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
            case "logs" -> logsRoot = root;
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

    /** Puts a launch's arguments in copies of the roots and the words. The latter start at some index. */
    final void pass(Launch launch, Object[] toRoots, long[] toWords, int firstWord) {
        for (int index = 0; index < argumentRoots.length; index++) {
            int root = argumentRoots[index];
            if (root != 0) {
                Object argument = launch.arguments[index];
                boolean isReference = launch.isReference(index);
                toRoots[root] = isReference ? argument : null;
                toWords[firstWord + root] = isReference ? 0 : Memory.bitsOf(argument);
            }
        }
    }

    /** Lets go of a launch's objects. */
    final void forgetArguments(Object[] inRoots) {
        for (int root : argumentRoots) {
            if (root != 0) {
                inRoots[root] = null;
            }
        }
    }

    static int integer(Object plain) {
        return ((Long) plain).intValue();
    }
}
