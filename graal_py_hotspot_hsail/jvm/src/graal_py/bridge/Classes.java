package graal_py.bridge;

import java.lang.invoke.MethodType;
import java.net.URL;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names the JVM's classes for one kernel, and answers the compiler's questions about them.
 *
 * <p>A name is the same on every run: it is {@code Class.getName()}, or for a lambda is made from
 * its caller and its call site. {@code jvm/classes.py} asks the questions.
 */
public final class Classes implements Questions {
    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class,
            void.class);

    private final Map<String, Class<?>> byName = new HashMap<>();
    private final Map<Class<?>, String> names = new HashMap<>();
    private final Set<ClassLoader> loaders = new LinkedHashSet<>();
    private final String homeLocation;
    /** The first two parts of the user's package. A program's jar often bundles its libraries. */
    private final String homeRoot;

    /** The classes that share a jar and a root package with {@code home} count as the user's, and not as a library. */
    public Classes(Class<?> home) {
        homeLocation = locationOf(home);
        String name = home.getPackageName();
        int secondDot = name.indexOf('.', name.indexOf('.') + 1);
        homeRoot = (secondDot < 0 ? name : name.substring(0, secondDot)) + ".";
        for (Class<?> primitive : PRIMITIVES) {
            nameOf(primitive);
        }
        nameOf(home);
    }

    @Override
    public Object answer(String question, List<Object> arguments) {
        String name = (String) arguments.get(0);
        return switch (question) {
            case "exists" -> find(name) != null;
            case "classFile" -> classFile(find(name));
            case "lambda" -> Lambdas.describe(get(name));
            case "isInitialized" -> isInitialized(get(name));
            case "staticBits" -> staticBits(get(name), (String) arguments.get(1));
            default -> throw new IllegalArgumentException("there is no such question");
        };
    }

    /** Makes a class known, and returns the name by which the compiler is to ask for it. */
    public String nameOf(Class<?> type) {
        String name = names.get(type);
        if (name != null) {
            return name;
        }
        meet(type.getClassLoader());
        if (Lambdas.isLambda(type)) {
            String stem = name = Lambdas.stableName(type);
            for (int twin = 2; byName.containsKey(name); twin++) {
                name = stem + "#" + twin;
            }
        } else if (type.isHidden()) {
            throw new Refusal("the class " + type.getName() + " was made at run time, and has no class file");
        } else {
            name = type.getName();
        }
        requireSame(type, byName.putIfAbsent(name, type));
        names.put(type, name);
        return name;
    }

    private void meet(ClassLoader loader) {
        if (loader != null && !loaders.contains(loader)) {
            for (Class<?> known : byName.values()) {
                if (!known.isPrimitive() && !known.isHidden()) {
                    requireSame(known, load(known.getName(), loader));
                }
            }
            loaders.add(loader);
        }
    }

    /** Refuses two classes of one name, since the compiler knows classes by name alone. */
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

    /** Returns the class of a name, or null. It is loaded through the loaders met so far, but not initialised. */
    public Class<?> find(String name) {
        if (byName.containsKey(name)) {
            return byName.get(name);
        }
        if (name.indexOf(':') >= 0) {
            return findLambda(name);
        }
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
            nameOf(found);
        }
        return found;
    }

    /** Looks among all the loaded classes for a lambda that an earlier run has named. */
    private Class<?> findLambda(String name) {
        Class<?> caller = find(Lambdas.callerOf(name));
        for (Class<?> type : ClassFiles.instrumentation().getAllLoadedClasses()) {
            boolean isCandidate = caller != null && type.getClassLoader() == caller.getClassLoader()
                    && Lambdas.isLambda(type) && Lambdas.callerOf(type.getName()).equals(caller.getName());
            if (isCandidate && name.startsWith(Lambdas.stableName(type)) && nameOf(type).equals(name)) {
                return type;
            }
        }
        return null;
    }

    /** Returns the class of a name, or throws a {@link Refusal}. */
    public Class<?> get(String name) {
        Class<?> type = find(name);
        if (type == null) {
            throw new Refusal("the JVM has no class " + name);
        }
        return type;
    }

    public static Class<?> forDescriptor(String descriptor, ClassLoader loader) {
        return MethodType.fromMethodDescriptorString("()" + descriptor, loader).returnType();
    }

    /** Tells whether a class is part of the JDK, whose image the compiler reads for itself. */
    public static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return type.getModule().isNamed() && (loader == null || loader == ClassLoader.getPlatformClassLoader());
    }

    /** Returns the class file and whether it is a library's, or null if the program has no such class. */
    private List<Object> classFile(Class<?> type) {
        if (type == null || isOfJdk(type)) {
            return null;
        }
        String location = locationOf(type);
        boolean isOwn = location.equals(homeLocation) && (type.getPackageName() + ".").startsWith(homeRoot);
        return List.of(ClassFiles.of(type), !location.endsWith("/") && !isOwn);
    }

    /** Returns where a class came from. It ends with a slash unless that is a jar. */
    private static String locationOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        return location == null ? "/" : location.toString().replace(".jar!/", ".jar");
    }

    /** Tells whether a class's initialiser has finished. */
    public static boolean isInitialized(Class<?> type) {
        return !Memory.UNSAFE.shouldBeInitialized(type);
    }

    /** Returns the value of a primitive static field, once it has initialised the class. */
    public static long staticBits(Class<?> holder, String name) {
        Memory.UNSAFE.ensureClassInitialized(holder);
        return Memory.bitsOf(Memory.read(null, Memory.findField(holder, name)));
    }
}
