package graal_py.inplace;

import static graal_py.bridge.Channel.list;
import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Cache;
import graal_py.bridge.Classes;
import graal_py.bridge.Launch;
import graal_py.bridge.Memory;
import graal_py.bridge.Questions;
import graal_py.bridge.Refusal;
import graal_py.bridge.Wire;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Answers all that the compiler asks about one kernel, and keeps a transcript.
 *
 * <p>The code depends on nothing else. So if a later run gives the same answers to the transcript's
 * questions, it can use the cached code without starting the compiler.
 */
final class Inquiry implements Questions {
    /** Defines the compiler's own classes whose objects a kernel makes, so that they can outlast a stop. */
    private static final class RuntimeLoader extends ClassLoader {
        final Map<Object, byte[]> offered = new HashMap<>();

        synchronized Class<?> define(String name, byte[] file) {
            Class<?> known = findLoadedClass(name);
            return known != null ? known : defineClass(name, file, 0, file.length);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            return offered.containsKey(name) ? define(name, offered.get(name)) : super.findClass(name);
        }
    }

    /** This question gives only hints, so its answer may differ from run to run. */
    private static final String SURVEY = "survey";
    private static final String REFUSED = "refused";

    final List<Object> recipe;

    private final Survey survey;
    private final Hotspot hotspot;
    private final Classes classes;
    private final RuntimeLoader loader = new RuntimeLoader();
    private final Map<Object, Class<?>> ownClasses = new HashMap<>(Map.of(Services.class.getName(), Services.class));
    private final List<Object> constants = new ArrayList<>();
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    /** Each question with its arguments, and the hash of its answer. */
    private final List<Object> transcript = new ArrayList<>();

    Inquiry(Hotspot hotspot, Launch sample, Set<Class<?>> surprises) {
        this.hotspot = hotspot;
        classes = new Classes(sample.recipe.home());
        recipe = sample.recipe.plain(classes);
        survey = new Survey(sample, classes, surprises);
    }

    @Override
    public Object answer(String question, List<Object> arguments) {
        if (question.equals("anchorAddress")) { // Addresses differ from run to run, and a kernel keeps none of them.
            return anchor();
        }
        if (question.equals("nativeBytes")) {
            return nativeBytes((Long) arguments.get(0), Slots.integer(arguments.get(1)));
        }
        Object answer = REFUSED;
        try {
            return answer = question.equals(SURVEY) ? survey.classesAlong(list(arguments.get(0)), constants) : fact(question, arguments);
        } finally {
            transcript.add(List.of(question, arguments, question.equals(SURVEY) ? answer : Cache.digest(Wire.encode(answer))));
        }
    }

    List<Object> transcript() {
        return transcript;
    }

    /**
     * Asks an earlier transcript's questions again, and tells whether the answers are the same. It
     * stops at the first that is not, since a question is safe to answer only after those before it.
     */
    boolean answersAsIn(List<Object> earlier) {
        for (int index = 0; index < earlier.size(); index++) {
            List<Object> entry = list(earlier.get(index));
            try {
                answer((String) entry.get(0), list(entry.get(1)));
            } catch (Refusal e) {
                // The hash shows whether it was refused then, too.
            }
            if (entry.get(2) instanceof byte[] hash && !Arrays.equals(hash, (byte[]) list(transcript.get(index)).get(2))) {
                return false;
            }
        }
        return true;
    }

    /** Returns the classes that a transcript has told the compiler to expect. */
    Set<Class<?>> expectedIn(List<Object> transcript) {
        Set<Object> names = new HashSet<>();
        for (Object entry : transcript) {
            if (list(entry).get(2) instanceof List<?> surveyed) {
                names.addAll(surveyed);
            }
        }
        Set<Class<?>> expected = new HashSet<>();
        for (Object name : names) {
            expected.add(classes.find((String) name));
        }
        return expected;
    }

    private Object fact(String question, List<Object> arguments) {
        Object first = arguments.isEmpty() ? null : arguments.get(0);
        return switch (question) {
            case "classConstant" -> numberOf(classNamed(first));
            case "stringConstant" -> numberOf(((String) first).intern());
            case "localRandom" -> numberOf(ThreadLocalRandom.current());
            case "describe" -> describe(constant(first));
            case "read" -> read(constant(first), (Long) arguments.get(1), (String) arguments.get(2));
            case "fieldOffset" -> UNSAFE.objectFieldOffset(classNamed(first), (String) arguments.get(1));
            case "initialize" -> {
                Services.initializeOnJvm(classNamed(first));
                yield null;
            }
            case "isReady" -> Classes.isInitialized(classNamed(first));
            case "hasSegments" -> Runtime.version().feature() > 18 || ModuleLayer.boot().findModule("jdk.incubator.foreign").isPresent();
            case "hasRareImages" -> survey.hasRareImages(constants);
            case "hasStub" -> stubAt((Long) first) != 0;
            case "defineClass" -> {
                ownClasses.put(first, loader.define((String) first, (byte[]) arguments.get(1)));
                yield first;
            }
            case "offerClasses" -> {
                for (Object row : list(first)) {
                    loader.offered.put(list(row).get(0), (byte[]) list(row).get(1));
                }
                yield null;
            }
            case "spinLambda" -> {
                String name = first + "$$Lambda:made" + ownClasses.size();
                ownClasses.put(name, Linking.lambdaClass(classNamed(first), (String) arguments.get(1),
                        (String) arguments.get(2), (String) arguments.get(3), list(arguments.get(4))));
                yield name;
            }
            default -> classes.answer(question, arguments);
        };
    }

    Class<?> classNamed(Object name) {
        return ownClasses.containsKey(name) ? ownClasses.get(name) : classes.get((String) name);
    }

    Object constant(Object number) {
        return constants.get(Slots.integer(number));
    }

    /** Returns the address of one of HotSpot's math routines, given where HotSpot keeps it. It is 0 if there is none. */
    long stubAt(long distance) {
        return UNSAFE.getLong(anchor() + distance);
    }

    private long anchor() {
        return hotspot.jdk.find("gHotSpotVMStructs");
    }

    /** Reads through the file of the process's memory, which is safe where nothing is mapped. */
    private static byte[] nativeBytes(long address, int size) {
        try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "r")) {
            byte[] bytes = new byte[size];
            memory.seek(address);
            return Arrays.copyOf(bytes, Math.max(memory.read(bytes), 0));
        } catch (IOException e) {
            throw new Refusal("the code of the JVM's Math cannot be read");
        }
    }

    private Integer numberOf(Object object) {
        if (object != null && numbers.putIfAbsent(object, constants.size()) == null) {
            constants.add(object);
        }
        return numbers.get(object);
    }

    /** Returns a constant's class, its length if it is an array, and if it is a VarHandle, names and values in turn. */
    private List<Object> describe(Object constant) {
        List<Object> variable = new ArrayList<>();
        if (constant instanceof VarHandle handle) {
            for (Map.Entry<String, Object> field : Variables.describe(handle).entrySet()) {
                Object value = field.getValue();
                variable.addAll(List.of(field.getKey(), value instanceof Class ? numberOf(value) : value));
            }
        }
        int length = constant.getClass().isArray() ? Array.getLength(constant) : 0;
        return List.of(classes.nameOf(constant.getClass()), length, variable);
    }

    private Object read(Object holder, long offset, String letter) {
        return letter.equals("L")
                ? numberOf(UNSAFE.getReference(holder, offset))
                : (Object) Memory.bitsOf(Memory.readPrimitive(holder, offset, Classes.forDescriptor(letter, null)));
    }
}
