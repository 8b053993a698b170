package graal_py.inplace;

import graal_py.bridge.Internals;
import graal_py.bridge.Refusal;
import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Loads libraries, and calls their code while no object can move. {@code jvm/inplace/driver.py} is the other side. */
final class SharedLibrary {
    private static final int HANDLE_TAGS = 3;
    /** Our critical regions are on an empty array, which tells a mirror that nothing will be read through it. */
    private static final long[] NOTHING = {};

    private final Object library;

    private SharedLibrary(File file) {
        try {
            Internals.open(Object.class.getModule(), "java.lang");
            Internals.open(Object.class.getModule(), "jdk.internal.loader");
            Method load = ClassLoader.class.getDeclaredMethod("loadLibrary", Class.class, File.class);
            load.setAccessible(true); // System.load would print a warning, and gives no way to find a symbol.
            library = load.invoke(null, SharedLibrary.class, file);
        } catch (ReflectiveOperationException e) {
            throw new Refusal("the JVM cannot load native code: " + (e.getCause() == null ? e : e.getCause()));
        }
    }

    /** Returns the JDK's own library, through which the JVM's symbols can be found as well. */
    static SharedLibrary ofJdk() {
        return new SharedLibrary(new File(System.getProperty("java.home"), "lib/libjava.so"));
    }

    static SharedLibrary load(byte[] image) {
        try {
            Path file = Files.createTempFile("graal-py", ".so");
            try {
                return new SharedLibrary(Files.write(file, image).toFile());
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new Refusal(Refusal.Scope.LAUNCH, "cannot write a kernel's library: " + e);
        }
    }

    /** Returns a symbol's address, or throws a {@link Refusal}. */
    long find(String symbol) {
        try {
            Method find = Class.forName("jdk.internal.loader.NativeLibrary").getMethod("find", String.class);
            long address = (Long) find.invoke(library, symbol);
            if (address != 0) {
                return address;
            }
        } catch (ReflectiveOperationException e) {
            // It is reported as missing.
        }
        throw new Refusal("this JVM has no symbol " + symbol);
    }

    /** Returns the address of a word in which the collector keeps an object's address, while that object lives. */
    static long track(Object object) {
        return weakHandle(object) & ~HANDLE_TAGS;
    }

    private static native long weakHandle(Object object);

    /** Calls a function in a JNI critical region on some array, which holds off all collections. */
    private static native void callWithoutCollections(long[] array, long function, long handle, long argument);

    /** An entry is a function that runs a slice or a launch, given a handle of its roots and one more word. */
    static final class Entry {
        private final long address;
        private final Object segment;

        /**
         * From JDK 22 on, a critical region will not do: G1 only pins its one array, and the other
         * collectors come to wait for it without asking for a safepoint. A downcall holds those off.
         */
        Entry(long address, boolean needsDowncall) {
            this.address = address;
            segment = needsDowncall ? Downcall.segmentAt(address) : null;
        }

        void call(long handle, long argument) {
            if (segment == null) {
                callWithoutCollections(NOTHING, address, handle, argument);
                return;
            }
            try {
                Downcall.CRITICAL.invokeExact(segment, handle, argument);
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new AssertionError("native code throws nothing", e);
            }
        }
    }

    /** Uses {@code java.lang.foreign} by reflection, since our code is built for JDK 17. */
    private static final class Downcall {
        static final MethodHandle CRITICAL = link();

        private static Class<?> foreign(String name) throws ClassNotFoundException {
            return Class.forName("java.lang.foreign." + name);
        }

        private static Object[] arrayOf(Class<?> type, Object element, int length) {
            Object[] array = (Object[]) Array.newInstance(type, length);
            Arrays.fill(array, element);
            return array;
        }

        private static MethodHandle link() {
            try {
                Object[] twoLongs = arrayOf(foreign("MemoryLayout"), foreign("ValueLayout").getField("JAVA_LONG").get(null), 2);
                Object signature = foreign("FunctionDescriptor").getMethod("ofVoid", twoLongs.getClass()).invoke(null, (Object) twoLongs);
                Object critical = foreign("Linker$Option").getMethod("critical", boolean.class).invoke(null, false);
                Object[] options = arrayOf(foreign("Linker$Option"), critical, 1);
                // The public method would print a warning about native access.
                Class<?> linker = Class.forName("jdk.internal.foreign.abi.AbstractLinker");
                Internals.open(linker.getModule(), linker.getPackageName());
                Method link = linker.getDeclaredMethod("downcallHandle0", foreign("FunctionDescriptor"), options.getClass());
                link.setAccessible(true);
                Object handle = link.invoke(foreign("Linker").getMethod("nativeLinker").invoke(null), signature, options);
                return ((MethodHandle) handle).asType(MethodType.methodType(void.class, Object.class, long.class, long.class));
            } catch (ReflectiveOperationException e) {
                return null;
            }
        }

        static Object segmentAt(long address) {
            try {
                if (CRITICAL != null) {
                    return foreign("MemorySegment").getMethod("ofAddress", long.class).invoke(null, address);
                }
            } catch (ReflectiveOperationException e) {
                // It is reported below.
            }
            throw new Refusal("this JVM makes no critical calls of native code");
        }
    }
}
