package graal_py.inplace;

import static graal_py.bridge.Channel.list;

import graal_py.bridge.Arguments;
import graal_py.bridge.Cache;
import graal_py.bridge.Channel;
import graal_py.bridge.ClassFiles;
import graal_py.bridge.Classes;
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

/** A target is a processor that runs kernels with the JVM's own layout. It gets them from the cache or the compiler. */
abstract class Target<K extends LiveKernel> {
    /** Tells what has been learnt of one recipe in this run. */
    static final class History {
        /** The classes that its kernels have met without having code for them. */
        final Set<Class<?>> surprises = ConcurrentHashMap.newKeySet();
        private final Map<Target<?>, LiveKernel> latest = new ConcurrentHashMap<>();
    }

    /**
     * Tells what a kernel was compiled from.
     *
     * @param transcript what the compiler asked, and was told
     * @param expected the classes that the compiler was told of
     * @param epoch a number that changes when a debugger or an agent redefines a class that has been compiled
     * @param version how many kernels the recipe has had for the target, with this one
     */
    record Origin(History history, List<Object> transcript, Set<Class<?>> expected, int epoch, int version) {}

    private static final ClassValue<Map<List<Object>, History>> HISTORIES = new ClassValue<>() {
        @Override
        protected Map<List<Object>, History> computeValue(Class<?> home) {
            return new ConcurrentHashMap<>();
        }
    };

    final Hotspot hotspot;
    private final String request;

    Target(Hotspot hotspot, String request) {
        this.hotspot = hotspot;
        this.request = request;
    }

    /** Returns the facts that the compiler is told. */
    Map<String, Integer> facts() {
        return hotspot.layout;
    }

    /** Returns the host processor's features. Code in place uses them, and the bits of the JVM's Math depend on them. */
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

    abstract Channel compiler();

    abstract K link(Inquiry inquiry, int arguments, Arguments reply, Origin origin);

    /** Returns the kernel for launches like the sample, or null if only a cached one will do and there is none. */
    @SuppressWarnings("unchecked")
    final K kernelFor(Launch sample, boolean cachedOnly) {
        Class<?> home = sample.recipe.home();
        List<Object> recipe = sample.recipe.plain(new Classes(home)); // A record's own hashCode takes long to link.
        HISTORIES.get(home).putIfAbsent(recipe, new History());
        History history = HISTORIES.get(home).get(recipe);
        K latest = (K) history.latest.get(this);
        if (latest != null && !latest.isStale()) {
            return latest;
        }
        int epoch = ClassFiles.epoch();
        Set<Class<?>> surprises = Set.copyOf(history.surprises);
        Inquiry inquiry = new Inquiry(hotspot, sample, surprises);
        Map<String, Integer> facts = facts();
        String key = request + inquiry.recipe + facts + processor();
        int version = latest == null ? 1 : latest.origin.version() + 1;
        List<Object> entry = null;
        // Each version has an entry of its own, since the next run may well need them in the same order.
        for (int cached = LiveKernel.MAX_VERSIONS; cached > 0 && entry == null; cached--) {
            byte[] bytes = Cache.read(key + cached);
            if (bytes != null) {
                List<Object> found = list(Wire.decode(bytes));
                List<Object> transcript = list(found.get(0));
                if (inquiry.answersAsIn(transcript) && inquiry.expectedIn(transcript).containsAll(surprises)) {
                    entry = found;
                } else {
                    inquiry = new Inquiry(hotspot, sample, surprises);
                }
            }
        }
        if (entry == null) {
            if (cachedOnly) {
                return null;
            }
            Object code = compiler().request(request, inquiry, inquiry.recipe,
                    new ArrayList<>(facts.keySet()), new ArrayList<>(facts.values()), Settings.current().offloadsAlways());
            entry = List.of(inquiry.transcript(), code);
            Cache.write(key + Math.min(version, LiveKernel.MAX_VERSIONS), Wire.encode(entry));
        }
        Set<Class<?>> expected = inquiry.expectedIn(list(entry.get(0)));
        expected.addAll(surprises);
        Origin origin = new Origin(history, list(entry.get(0)), expected, epoch, version);
        K kernel = link(inquiry, sample.arguments.length, new Arguments(entry.get(1)), origin);
        hotspot.checkReferences();
        history.latest.put(this, kernel);
        return kernel;
    }
}
