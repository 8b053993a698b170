package graal_py.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

/** The JVM's classes as one kernel sees them: by name, through the loaders that it has met. */
public final class Classes {
    private final Map<String, Class<?>> byName = new HashMap<>();
    private final Set<ClassLoader> loaders = new LinkedHashSet<>();
    private final Set<Class<?>> uninitialized = new LinkedHashSet<>();
    /** Those whose initialisers have started a launch. Other threads must wait for their end. */
    private final Set<Class<?>> unfinished = new LinkedHashSet<>();

    /** Makes a class known, and returns the name by which the compiler is to ask for it. */
    public String meet(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        if (loader != null && !loaders.contains(loader)) {
            byName.values().forEach(known -> requireSame(known, load(known.getName(), loader)));
            loaders.add(loader);
        }
        requireSame(type, byName.putIfAbsent(type.getName(), type));
        return type.getName();
    }

    /** The compiler knows classes by name alone, so all the loaders must agree. */
    private static void requireSame(Class<?> type, Class<?> other) {
        if (other != null && other != type) {
            throw new Refusal("two class loaders each have a class " + type.getName());
        }
    }

    private static Class<?> load(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }

    /** By binary name; null if there is none. The class is not initialised. */
    public Class<?> find(String name) {
        if (!byName.containsKey(name)) {
            Class<?> found = null;
            for (ClassLoader loader : loaders) {
                Class<?> type = load(name, loader);
                if (type != null) {
                    requireSame(type, found);
                    found = type;
                }
            }
            found = found == null ? load(name, ClassLoader.getSystemClassLoader()) : found;
            if (found != null) {
                meet(found);
            }
        }
        return byName.get(name);
    }

    public static Class<?> forDescriptor(String descriptor, ClassLoader loader) {
        return MethodType.fromMethodDescriptorString("()" + descriptor, loader).returnType();
    }

    /** Null if there is no such class. */
    public byte[] classFile(String name) throws IOException {
        Class<?> type = find(name);
        if (type == null) {
            return null;
        }
        try (InputStream file = type.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
            if (file == null) {
                throw new Refusal("the class " + name + " was made at run time, and has no class file");
            }
            return file.readAllBytes();
        }
    }

    /** Whether the class's initialiser has finished. */
    public boolean isReady(Class<?> type) {
        return !Memory.UNSAFE.shouldBeInitialized(type);
    }

    /**
     * Whether the class is ready. If not, its initialiser runs before the launch, on the launching
     * thread: on the engine's, it could wait for a thread that waits for the engine.
     */
    public boolean require(Class<?> type) {
        boolean isReady = isReady(type);
        if (!isReady) {
            synchronized (uninitialized) {
                uninitialized.add(type);
            }
        }
        return isReady;
    }

    public boolean awaitInitializers() {
        synchronized (uninitialized) {
            return !uninitialized.isEmpty();
        }
    }

    void initializeRequired() {
        List<Class<?>> pending;
        synchronized (uninitialized) {
            unfinished.addAll(uninitialized);
            pending = List.copyOf(unfinished);
        }
        for (Class<?> type : pending) {
            try {
                Memory.UNSAFE.ensureClassInitialized(type);
            } catch (LinkageError e) {
                Object cause = e.getCause() == null ? e : e.getCause();
                throw new Refusal("the initialiser of " + type.getName() + " throws " + cause);
            }
        }
        synchronized (uninitialized) {
            pending.forEach(uninitialized::remove);
            unfinished.removeIf(this::isReady);
        }
    }

    /** The value of a primitive static field. */
    public static long staticBits(Class<?> holder, String name) {
        Memory.UNSAFE.ensureClassInitialized(holder);
        return Memory.bitsOf(Memory.read(null, Memory.findField(holder, name)));
    }

    public static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.isSynthetic() && type.getName().contains("$$Lambda");
    }

    /** The fields in which a lambda keeps what it has captured: arg$1, arg$2 and so on. */
    public static Field[] captures(Class<?> lambda) {
        return Arrays.stream(lambda.getDeclaredFields())
                .filter(field -> field.getName().startsWith("arg$"))
                .sorted(Comparator.comparingInt(field -> Integer.parseInt(field.getName().substring(4))))
                .toArray(Field[]::new);
    }

    /** The methods of its interfaces that a lambda implements: one, and any bridges to it. */
    public static Method[] implemented(Class<?> lambda) {
        return Arrays.stream(lambda.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .toArray(Method[]::new);
    }

    /**
     * The owner, name and descriptor of each method that a class calls. A lambda's class has no
     * class file, so only its constant pool tells what it stands for.
     */
    public static String[][] calledMethods(Class<?> type) {
        ConstantPool pool = SharedSecrets.getJavaLangAccess().getConstantPool(type);
        List<String[]> methods = new ArrayList<>();
        for (int index = 1; index < pool.getSize(); index++) {
            ConstantPool.Tag tag = pool.getTagAt(index);
            if (tag == ConstantPool.Tag.METHODREF || tag == ConstantPool.Tag.INTERFACEMETHODREF) {
                methods.add(pool.getMemberRefInfoAt(index));
            }
        }
        return methods.toArray(String[][]::new);
    }
}
