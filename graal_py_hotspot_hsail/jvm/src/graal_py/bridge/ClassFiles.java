package graal_py.bridge;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Captures the bytes that the JVM runs for a class, with the changes of other agents.
 *
 * <p>It starts a retransformation, takes the bytes as the last transformer, and then makes the
 * retransformation fail. One that succeeded would throw away the JVM's compiled code.
 */
public final class ClassFiles implements ClassFileTransformer {
    /** An agent that attaches later would come after an older Instrumentation. */
    private static final long INSTRUMENTATION_LIFE_NANOS = 2_000_000_000L;

    private static final Map<Class<?>, byte[]> CAPTURED = Collections.synchronizedMap(new WeakHashMap<>());
    private static final AtomicInteger REDEFINITIONS = new AtomicInteger();
    private static final ThreadLocal<Class<?>> CAPTURING = new ThreadLocal<>();

    private static Instrumentation instrumentation;
    private static long expiry;

    private byte[] bytes;
    private final Thread thread = Thread.currentThread();

    private ClassFiles() {}

    /** Returns the class file, or throws a {@link Refusal}. */
    public static byte[] of(Class<?> type) {
        byte[] file = CAPTURED.get(type);
        if (file == null) {
            file = MethodOrder.sorted(capture(type));
            CAPTURED.put(type, file);
        }
        return file;
    }

    /** Returns all the class files that have been asked for. */
    public static Map<Class<?>, byte[]> captured() {
        synchronized (CAPTURED) {
            return new HashMap<>(CAPTURED);
        }
    }

    /** Takes note that someone, such as a debugger, is giving a class other code. */
    public static void noteRedefinition(Class<?> type) {
        if (CAPTURING.get() != type && CAPTURED.remove(type) != null) {
            REDEFINITIONS.incrementAndGet();
        }
    }

    /** Returns a number that changes whenever a class file that was captured goes out of date. */
    public static int epoch() {
        return REDEFINITIONS.get();
    }

    static synchronized Instrumentation instrumentation() {
        if (instrumentation == null || System.nanoTime() - expiry > 0) {
            instrumentation = Internals.newInstrumentation();
            expiry = System.nanoTime() + INSTRUMENTATION_LIFE_NANOS;
        }
        return instrumentation;
    }

    private static synchronized byte[] capture(Class<?> type) {
        Instrumentation last = instrumentation();
        ClassFiles capture = new ClassFiles();
        CAPTURING.set(type);
        last.addTransformer(capture, true);
        try {
            last.retransformClasses(type);
        } catch (UnmodifiableClassException | LinkageError | InternalError e) {
            if (capture.bytes == null) {
                throw new Refusal("the JVM does not give out the code of " + type.getName() + ": " + e);
            }
        } finally {
            last.removeTransformer(capture);
            CAPTURING.remove();
        }
        return capture.bytes;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
        if (redefined == null || Thread.currentThread() != thread || redefined != CAPTURING.get()) {
            return null;
        }
        bytes = file;
        return new byte[Long.BYTES];
    }
}
