package graal_py.bridge;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Gives our classes access to the JDK's internals, with or without the agent.
 *
 * <p>Under the agent they are on the boot class path, so the program's own classes gain nothing.
 */
public final class Internals {
    private static final List<String> PACKAGES =
            List.of("jdk.internal.access", "jdk.internal.misc", "jdk.internal.reflect");
    private static final int TRUSTED_MODES = -1;

    private static volatile Instrumentation ofAgent;
    private static volatile boolean isOpen;

    private Internals() {}

    /** The JVM hands a new Instrumentation to this class, as the system class loader has it. */
    public static final class Handover {
        public static Instrumentation received;

        private Handover() {}

        public static void agentmain(String options, Instrumentation instrumentation) {
            received = instrumentation;
        }
    }

    public static void adopt(Instrumentation instrumentation) {
        ofAgent = instrumentation;
    }

    public static boolean hasAgent() {
        return ofAgent != null;
    }

    /** Opens the packages of java.base that {@code src/javac-options} lets our code name. */
    public static void open() {
        if (!isOpen) {
            for (String name : PACKAGES) {
                open(Object.class.getModule(), name);
            }
            isOpen = true;
        }
    }

    /** Lets our classes use all of a package, by reflection too. */
    public static void open(Module module, String packageName) {
        Module ours = Internals.class.getModule();
        if (ofAgent != null) {
            Map<String, Set<Module>> opened = Map.of(packageName, Set.of(ours));
            ofAgent.redefineModule(module, Set.of(), Map.of(), opened, Set.of(), Map.of());
            return;
        }
        try {
            MethodType type = MethodType.methodType(void.class, String.class, Module.class);
            trustedLookup().findVirtual(Module.class, "implAddOpens", type).invoke(module, packageName, ours);
        } catch (Throwable e) {
            throw new Refusal(Refusal.Scope.COMPILER, "this JVM's internals are out of reach without the agent: " + e);
        }
    }

    /** Makes a lookup with full access, by the one route for which no JDK prints a warning. */
    private static Lookup trustedLookup() throws ReflectiveOperationException {
        Class<?> type = Class.forName("sun.reflect.ReflectionFactory");
        Constructor<?> hidden = Lookup.class.getDeclaredConstructor(Class.class, Class.class, int.class);
        Object usable = type.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(type.getMethod("getReflectionFactory").invoke(null), Lookup.class, hidden);
        return (Lookup) ((Constructor<?>) usable).newInstance(Object.class, null, TRUSTED_MODES);
    }

    /** Returns a new Instrumentation, whose transformers come after those of all the agents so far. */
    public static synchronized Instrumentation newInstrumentation() {
        try {
            Class<?> loader = Class.forName("sun.instrument.InstrumentationImpl");
            open(loader.getModule(), loader.getPackageName());
            Class<?> handover = systemHandover();
            File jar = Files.createTempFile("graal-py", ".jar").toFile();
            try {
                writeManifest(jar);
                loader.getMethod("loadAgent", String.class).invoke(null, jar.getPath());
            } finally {
                jar.delete();
            }
            return (Instrumentation) handover.getField("received").get(null);
        } catch (IOException | ReflectiveOperationException e) {
            Object cause = e.getCause() == null ? e : e.getCause();
            throw new Refusal(Refusal.Scope.COMPILER, "cannot read the classes that this JVM runs: " + cause);
        }
    }

    /** Returns the system class loader's Handover, and gives it one if our classes are in another loader. */
    private static Class<?> systemHandover() throws IOException {
        String name = Handover.class.getName();
        ClassLoader system = ClassLoader.getSystemClassLoader();
        try {
            return system.loadClass(name);
        } catch (ClassNotFoundException e) {
            try (InputStream in = Internals.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
                byte[] file = in.readAllBytes();
                return Memory.UNSAFE.defineClass(name, file, 0, file.length, system, null);
            }
        }
    }

    private static void writeManifest(File jar) throws IOException {
        String manifest = "Launcher-Agent-Class: " + Handover.class.getName() + "\nCan-Retransform-Classes: true\n";
        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream(jar))) {
            out.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
            out.write(manifest.getBytes(StandardCharsets.UTF_8));
        }
    }
}
