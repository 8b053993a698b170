package graalpy.vm;

import graalpy.api.Unsupported;

/**
 * What only the host can answer. The interpreter has its own version of each method; the bodies
 * here are what a device does.
 */
public final class Host {
    private static final String IN_INITIALISER = "do it once, in a static initialiser";

    private Host() {}

    public static final class Field {
        public Class<?> holder;
        public Class<?> type;
        public long offset;
        public boolean isStatic;
        public boolean isFinal;
        public boolean isVolatile;
    }

    /** A field that a class declares or inherits, or null. */
    public static Field field(Class<?> holder, String name) {
        throw Unsupported.trap("a device cannot look up a field by its name", IN_INITIALISER);
    }

    public static Class<?> primitiveClass(String name) {
        throw Unsupported.trap("a device cannot look up a class by its name", IN_INITIALISER);
    }

    /** The class that called the caller of Reflection.getCallerClass. */
    public static Class<?> callerClass() {
        throw Unsupported.trap("a device cannot walk its stack", IN_INITIALISER);
    }

    /** For a class whose mirror does not have the answer yet, as in the next method. */
    public static Object[] enumConstants(Class<?> type) {
        throw Unsupported.trap(
                "the enum has not been initialised", "name one of its constants in the kernel");
    }

    public static Class<?> arrayClass(Class<?> component) {
        throw Unsupported.trap(
                "a device cannot make a new array class",
                "name the array's type in the kernel, in a cast for instance");
    }

    /** The identity hash of a live JVM's copy of a class or an enum constant; otherwise 0. */
    static int hashInJvm(Object object) {
        return 0;
    }

    static long randomSeed() {
        throw Unsupported.trap("a device has no source of entropy", IN_INITIALISER);
    }
}
