package graal_py.testing;

import graal_py.bridge.Memory;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * A test's {@link KernelTester.Result} fields.
 *
 * <p>Both runs share a static one. So what the JVM's run leaves there is copied, and then undone;
 * otherwise the device's results would be compared with themselves.
 */
final class Results {
    record Values(String name, Object expected, Object actual) {}

    private final List<Field> fields;
    private final Map<Field, Object> initial = new HashMap<>();
    private final Map<Object, Object> initialContents;
    private final Map<Field, Object> expected = new HashMap<>();

    /** Notes the static fields, before the JVM's run. */
    Results(Class<?> test) {
        fields = Comparison.fieldsOf(test).stream()
                .filter(field -> field.isAnnotationPresent(KernelTester.Result.class))
                .toList();
        fields.stream().filter(Results::isStatic).forEach(field -> initial.put(field, Memory.read(null, field)));
        initialContents = shallowCopies(initial.values());
    }

    /** Keeps what the JVM's run left, and puts the static fields back. */
    void keep(KernelTester reference) {
        fields.forEach(field -> expected.put(field, Memory.read(reference, field)));
        Map<Object, Object> copies = shallowCopies(initial.keySet().stream().map(expected::get).toList());
        copies.values().forEach(copy -> transfer(copy, copy, copies));
        initialContents.forEach((object, contents) -> transfer(contents, object, Map.of()));
        initial.forEach((field, value) -> {
            expected.put(field, copies.getOrDefault(expected.get(field), expected.get(field)));
            Memory.write(null, field, value);
        });
    }

    /** Pairs each field's value in the test that ran on the device with the JVM's. */
    List<Values> pairWith(KernelTester test) {
        return fields.stream().map(f -> new Values(f.getName(), expected.get(f), Memory.read(test, f))).toList();
    }

    private static boolean isStatic(Field field) {
        return Modifier.isStatic(field.getModifiers());
    }

    /** Copies every object that can be reached and can change. The keys are the originals. */
    private static Map<Object, Object> shallowCopies(Iterable<Object> roots) {
        Map<Object, Object> copies = new IdentityHashMap<>();
        Deque<Iterable<Object>> pending = new ArrayDeque<>(List.of(roots));
        while (!pending.isEmpty()) {
            for (Object object : pending.pop()) {
                if (isData(object) && !copies.containsKey(object)) {
                    Class<?> type = object.getClass();
                    Object copy = type.isArray()
                            ? Array.newInstance(type.getComponentType(), Array.getLength(object))
                            : Memory.allocate(type);
                    copies.put(object, copy);
                    pending.push(transfer(object, copy, Map.of()));
                }
            }
        }
        return copies;
    }

    /** Tells data from the JDK's constants and machinery, and from a test. */
    private static boolean isData(Object object) {
        if (object == null || object instanceof Enum || object instanceof KernelTester) {
            return false;
        }
        Class<?> type = object.getClass();
        return type.isArray() || type.getClassLoader() != null || object instanceof StringBuilder
                || type.getPackageName().startsWith("java.util");
    }

    /** Copies fields or elements, with objects replaced by their substitutes. Returns what they held. */
    private static List<Object> transfer(Object from, Object to, Map<Object, Object> substitutes) {
        List<Object> values = new ArrayList<>();
        if (from instanceof Object[] elements) {
            for (int i = 0; i < elements.length; i++) {
                values.add(elements[i]);
                ((Object[]) to)[i] = substitute(elements[i], substitutes);
            }
        } else if (from.getClass().isArray()) {
            System.arraycopy(from, 0, to, 0, Array.getLength(from));
        }
        for (Field field : Comparison.fieldsOf(from.getClass())) {
            if (!isStatic(field)) {
                Object value = Memory.read(from, field);
                values.add(value);
                Memory.write(to, field, substitute(value, substitutes));
            }
        }
        return values;
    }

    private static Object substitute(Object value, Map<Object, Object> substitutes) {
        return substitutes.isEmpty() ? value : substitutes.getOrDefault(value, value);
    }
}
