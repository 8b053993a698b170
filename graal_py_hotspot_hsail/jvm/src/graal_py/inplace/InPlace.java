package graal_py.inplace;

import static graal_py.bridge.Channel.list;

import graal_py.bridge.Cache;
import graal_py.bridge.ClassFiles;
import graal_py.bridge.Classes;
import graal_py.bridge.CompilerProcess;
import graal_py.bridge.Launch;
import graal_py.bridge.Refusal;
import graal_py.bridge.Settings;
import graal_py.bridge.Wire;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Compiles kernels that work on the JVM's objects where they lie. {@code jvm/inplace} explains how they do. */
public final class InPlace {
    /** Tells what has been learnt of one recipe in this run. */
    static final class History {
        private static final int MAX_VERSIONS = 4;

        /** The classes that its kernels have met without having code for them. */
        final Set<Class<?>> surprises = ConcurrentHashMap.newKeySet();
        private volatile NativeKernel latest;
        private volatile int versions;

        boolean mayCompileAgain() {
            return versions < MAX_VERSIONS;
        }
    }

    private static final ClassValue<Map<List<Object>, History>> HISTORIES = new ClassValue<>() {
        @Override
        protected Map<List<Object>, History> computeValue(Class<?> home) {
            return new ConcurrentHashMap<>();
        }
    };

    private static Hotspot hotspot;
    private static String obstacle;

    private InPlace() {}

    /** Returns null if this JVM's heap can be used in place, and otherwise the reason why not. */
    public static synchronized String obstacle() {
        if (hotspot == null && obstacle == null) {
            try {
                Hotspot.checkPlatform();
                hotspot = new Hotspot();
            } catch (Refusal e) {
                obstacle = "the heap cannot be used in place, since " + e.getMessage();
            }
        }
        return obstacle;
    }

    /**
     * Returns the kernel for launches like the sample, or null if only a cached one will do and there
     * is none. {@link #obstacle} must have returned null.
     */
    public static NativeKernel compile(Launch sample, boolean cachedOnly) {
        Class<?> home = sample.recipe.home();
        List<Object> recipe = sample.recipe.plain(new Classes(home)); // A record's own hashCode takes long to link.
        HISTORIES.get(home).putIfAbsent(recipe, new History());
        History history = HISTORIES.get(home).get(recipe);
        NativeKernel latest = history.latest;
        if (latest != null && !latest.isStale()) {
            return latest;
        }
        int epoch = ClassFiles.epoch();
        Set<Class<?>> surprises = Set.copyOf(history.surprises);
        Inquiry inquiry = new Inquiry(hotspot, sample, surprises);
        String key = "in place " + inquiry.recipe + hotspot.layout + processor();
        byte[] cached = latest == null ? Cache.read(key) : null;
        List<Object> entry = cached == null ? null : list(Wire.decode(cached));
        if (entry == null || !inquiry.answersAsIn(list(entry.get(0)))) {
            if (cachedOnly) {
                return null;
            }
            inquiry = new Inquiry(hotspot, sample, surprises);
            Object code = CompilerProcess.channel().request("inplace.compile", inquiry, inquiry.recipe,
                    new ArrayList<>(hotspot.layout.keySet()), new ArrayList<>(hotspot.layout.values()),
                    Settings.current().offloadsAlways());
            entry = List.of(inquiry.transcript(), code);
            Cache.write(key, Wire.encode(entry));
        }
        Code code = new Code(hotspot, inquiry, sample.arguments.length, list(entry.get(1)));
        hotspot.checkReferences();
        Set<Class<?>> expected = inquiry.expectedIn(list(entry.get(0)));
        expected.addAll(surprises);
        history.versions++;
        return history.latest = new NativeKernel(hotspot, code, history, expected, epoch);
    }

    /** Returns the features of the processor, on which machine code depends. */
    private static String processor() {
        try (BufferedReader lines = new BufferedReader(new FileReader("/proc/cpuinfo"))) {
            for (String line; (line = lines.readLine()) != null; ) {
                if (line.startsWith("flags")) {
                    return line;
                }
            }
        } catch (IOException e) {
            // It is reported below.
        }
        throw new Refusal("/proc/cpuinfo does not tell which processor this is");
    }
}
