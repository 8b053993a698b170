package graal_py.testing;

import graal_py.bridge.Memory;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;

/** Internal: compares a device's results with the JVM's, to any depth, and describes the differences. */
public final class Comparison {
    /** A failure that the tester has found, and whose message says all. */
    static final class Failure extends AssertionError {
        private static final long serialVersionUID = 1;

        Failure(String message, Throwable cause) {
            super(message, cause);
        }
    }

    private static final int MAX_REPORTED = 10;
    private static final int MAX_TEXT = 200;

    /** Two values at the same place, which is {@code step} on from the parent's. */
    private record Pair(Pair parent, String step, Object actual, Object expected) {
        String path() {
            StringBuilder path = new StringBuilder();
            for (Pair pair = this; pair != null; pair = pair.parent) {
                path.insert(0, pair.step);
            }
            return path.toString();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Pair pair && actual == pair.actual && expected == pair.expected;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(actual) * 31 + System.identityHashCode(expected);
        }
    }

    private final String device;
    private final long ulps;
    private final double delta;
    private final Set<Pair> seen = new HashSet<>();
    private final Queue<Pair> pending = new ArrayDeque<>();
    private final List<String> lines = new ArrayList<>();
    private long differences;

    /** The device is null where a test compares two values of its own. */
    public Comparison(String device, long ulps, double delta) {
        this.device = device;
        this.ulps = Math.max(ulps, 0);
        this.delta = delta;
    }

    public boolean hasDifferences() {
        return differences > 0;
    }

    public String report() {
        long more = differences - lines.size();
        return String.join("\n", lines) + (more > 0 ? "\n... and " + more + " more differences" : "");
    }

    public void compareOutcomes(Outcome actual, Outcome expected) {
        if (!actual.matches(expected)) {
            differences++;
            lines.add(device + " threw " + actual + ", and the JVM threw " + expected);
        }
    }

    public void compare(String name, Object actual, Object expected) {
        pending.add(new Pair(null, name, actual, expected));
        while (!pending.isEmpty()) {
            compare(pending.remove());
        }
    }

    void assumeEqual(Object actual, Object expected) {
        seen.add(new Pair(null, "", actual, expected));
    }

    /** Lists a class's fields, static and inherited ones included. */
    static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> holder = type; holder != null; holder = holder.getSuperclass()) {
            fields.addAll(0, Arrays.asList(holder.getDeclaredFields()));
        }
        return fields;
    }

    private void compare(Pair pair) {
        Object actual = pair.actual();
        Object expected = pair.expected();
        if (actual == expected) {
            return;
        }
        if (actual == null || expected == null || actual.getClass() != expected.getClass()) {
            if (!Objects.equals(expected, actual)) {
                differ(pair, classOf(actual), classOf(expected), "");
            }
        } else if (expected instanceof Float || expected instanceof Double) {
            compareFloats(pair);
        } else if (expected.getClass().isArray()) {
            compareArrays(pair, actual, expected);
        } else if (expected instanceof List<?> list && isJdk(expected.getClass())) {
            compareArrays(pair, ((List<?>) actual).toArray(), list.toArray());
        } else if (expected instanceof Map<?, ?> map && isJdk(map.getClass())
                && map.keySet().equals(((Map<?, ?>) actual).keySet())) {
            if (seen.add(pair)) {
                Map<?, ?> other = (Map<?, ?>) actual;
                map.forEach((key, value) -> pending.add(new Pair(pair, "[" + key + "]", other.get(key), value)));
            }
        } else if (definesEquals(expected.getClass()) || expected instanceof Class) {
            if (!expected.equals(actual)) {
                differ(pair, actual, expected, "");
            }
        } else if (seen.add(pair)) {
            compareObjects(pair);
        }
    }

    private void compareArrays(Pair pair, Object actual, Object expected) {
        int length = Array.getLength(expected);
        if (Array.getLength(actual) != length) {
            differ(new Pair(pair, ".length", null, null), Array.getLength(actual), length, "");
        } else if (seen.add(pair) && (expected instanceof Object[] || !Objects.deepEquals(actual, expected))) {
            for (int i = 0; i < length; i++) {
                Pair element = new Pair(pair, "[" + i + "]", Array.get(actual, i), Array.get(expected, i));
                if (expected instanceof Object[]) {
                    pending.add(element);
                } else {
                    compare(element);
                }
            }
        }
    }

    private void compareObjects(Pair pair) {
        if (pair.actual() instanceof Throwable actual && pair.expected() instanceof Throwable expected) {
            if (!Outcome.of(actual, -1).matches(Outcome.of(expected, -1))) {
                differ(pair, actual, expected, "");
            }
            pending.add(new Pair(pair, ".getCause()", actual.getCause(), expected.getCause()));
        }
        for (Field field : fieldsOf(pair.expected().getClass())) {
            // What the JDK keeps in an exception besides is the stack, whose lower frames differ.
            boolean isStack = pair.expected() instanceof Throwable && isJdk(field.getDeclaringClass());
            if (!Modifier.isStatic(field.getModifiers()) && !isStack) {
                Object actual = Memory.read(pair.actual(), field);
                pending.add(new Pair(pair, "." + field.getName(), actual, Memory.read(pair.expected(), field)));
            }
        }
    }

    /** Compares two floats or doubles. All NaNs are equal, and no number of ulps excuses a wrong sign or an infinity. */
    private void compareFloats(Pair pair) {
        double actual = ((Number) pair.actual()).doubleValue();
        double expected = ((Number) pair.expected()).doubleValue();
        if (pair.actual().equals(pair.expected()) || delta > 0 && Math.abs(actual - expected) <= delta) {
            return;
        }
        if (!Double.isFinite(actual) || !Double.isFinite(expected)) {
            differ(pair, pair.actual(), pair.expected(), "");
            return;
        }
        long x = magnitude(pair.actual());
        long y = magnitude(pair.expected());
        boolean sameSign = Math.copySign(1, actual) == Math.copySign(1, expected);
        long distance = sameSign ? Math.abs(x - y) : x + y;
        if (!sameSign || distance > ulps) {
            String apart = Long.toUnsignedString(distance) + (distance == 1 ? " ulp" : " ulps") + " apart";
            String allowance = ulps > 0 ? "; " + ulps + " allowed" : "";
            differ(pair, pair.actual(), pair.expected(), " (" + apart + allowance + ")");
        }
    }

    /** The bits without the sign, which count the values up from zero. */
    private static long magnitude(Object box) {
        return box instanceof Float value
                ? Float.floatToIntBits(Math.abs(value))
                : Double.doubleToLongBits(Math.abs((Double) box));
    }

    private static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null;
    }

    private static boolean definesEquals(Class<?> type) {
        try {
            return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
        } catch (NoSuchMethodException e) {
            throw new AssertionError(e);
        }
    }

    private static String classOf(Object value) {
        return value == null ? "null" : "a " + value.getClass().getTypeName();
    }

    private void differ(Pair pair, Object actual, Object expected, String remark) {
        if (differences++ < MAX_REPORTED) {
            String other = device == null
                    ? ", and " + shorten(expected) + " was expected"
                    : " on " + device + ", and " + shorten(expected) + " on the JVM";
            lines.add(shorten(pair.path()) + " is " + shorten(actual) + other + remark);
        }
    }

    private static String shorten(Object value) {
        String text = value instanceof Character c ? "(char) " + (int) c : String.valueOf(value);
        return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...";
    }
}
