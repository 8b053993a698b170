package graalpy.vm.live;

import graalpy.api.OutOfLine;
import graalpy.api.Raw;

/** Answers questions about classes from HotSpot's own Klass structures, which never move. */
final class Klasses {
    private Klasses() {}

    /** Tells whether a hub is that of a class's instance. The hub of null is 0. */
    static boolean isKnownOrInstance(boolean isKnown, int hub, Class<?> type) {
        return isKnown || hub != 0 && isSubtype(ofHub(hub), ofMirror(type));
    }

    static boolean canStore(Object array, Object value, int objectArrayHub) {
        int hub = Raw.hubOf(array);
        return hub == objectArrayHub || value == null
                || isSubtype(of(value), Raw.getLong(null, ofHub(hub) + LiveLayout.elementKlass()));
    }

    static Object mirrorOf(int hub) {
        long handle = Raw.getLong(null, ofHub(hub) + LiveLayout.mirrorOfKlass());
        return LiveLayout.objectAt(Raw.getLong(null, handle));
    }

    /**
     * Tells whether one class is a subtype of another. A class lists its first few superclasses
     * each in a fixed place, and its other supertypes in an array (Click and Rose, 2002).
     */
    @OutOfLine
    static boolean isSubtype(long klass, long wanted) {
        int place = Raw.getInt(null, wanted + LiveLayout.superCheckOffset());
        if (klass == wanted || Raw.getLong(null, klass + place) == wanted) {
            return true;
        }
        if (place == LiveLayout.secondarySuperCache()) {
            long others = Raw.getLong(null, klass + LiveLayout.secondarySupers());
            for (int index = Raw.getInt(null, others) - 1; index >= 0; index--) {
                if (Raw.getLong(null, others + LiveLayout.secondarySupersData() + 8L * index) == wanted) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Returns the layout helper, which is negative for an array and then describes its elements. */
    static int layoutOf(long klass) {
        return Raw.getInt(null, klass + LiveLayout.layoutHelper());
    }

    static long of(Object object) {
        return ofHub(Raw.hubOf(object));
    }

    /** Returns 0 for a primitive type. */
    static long ofMirror(Class<?> type) {
        return Raw.getLong(type, LiveLayout.klassOfMirror());
    }

    private static long ofHub(int hub) {
        return LiveLayout.fixed(LiveLayout.KLASS_BASE()) + ((hub & 0xffffffffL) << LiveLayout.klassShift());
    }
}
