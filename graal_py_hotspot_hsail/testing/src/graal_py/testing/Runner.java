package graal_py.testing;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Internal: finds and runs a class's cases. It knows JUnit's annotations by name, and needs no JUnit. */
public final class Runner {
    /** {@code seconds} is the time limit that the case sets itself, or 0. */
    public record Case(String name, double seconds) {}

    /** {@code status} is "passed", "failed" or "skipped". */
    public record Verdict(String status, String text) {}

    static final class Skipped extends RuntimeException {
        private static final long serialVersionUID = 1;

        Skipped(String reason) {
            super(reason);
        }
    }

    private static final String DEFAULT_CASE = "testGeneratedHsail";
    private static final String JUNIT4 = "org.junit.", JUNIT5 = "org.junit.jupiter.api.";
    private static final String[] TEST = {JUNIT4 + "Test", JUNIT5 + "Test"};
    private static final String[] UNSUPPORTED = {
        JUNIT5 + "RepeatedTest", JUNIT5 + "TestFactory", "org.junit.jupiter.params.ParameterizedTest"
    };
    private static final String[] IGNORE = {JUNIT4 + "Ignore", JUNIT5 + "Disabled"};
    private static final String[] BEFORE = {JUNIT4 + "Before", JUNIT5 + "BeforeEach"};
    private static final String[] AFTER = {JUNIT4 + "After", JUNIT5 + "AfterEach"};
    private static final String[] BEFORE_ALL = {JUNIT4 + "BeforeClass", JUNIT5 + "BeforeAll"};
    private static final String[] AFTER_ALL = {JUNIT4 + "AfterClass", JUNIT5 + "AfterAll"};
    private static final List<String> ASSUMPTIONS = List.of(
            Skipped.class.getName(),
            "org.junit.internal.AssumptionViolatedException",
            "org.opentest4j.TestAbortedException");
    private static final String FOREIGN_FRAME =
            "\\s+at (\\S+/)?(graal_py|org\\.junit|org\\.jpype|jdk\\.internal\\.reflect|java\\.lang\\.reflect)\\..*";

    private Runner() {}

    public static Case[] cases(Class<?> type) {
        int modifiers = type.getModifiers();
        boolean isHelper = Modifier.isPrivate(modifiers) || type.isMemberClass() && !Modifier.isStatic(modifiers);
        if (Modifier.isAbstract(modifiers) || isHelper || !KernelTester.class.isAssignableFrom(type)) {
            return new Case[0];
        }
        Case[] cases = methods(type).stream()
                .filter(method -> find(method, TEST) != null || find(method, UNSUPPORTED) != null)
                .map(method -> new Case(method.getName(), timeLimit(method)))
                .toArray(Case[]::new);
        return cases.length > 0 ? cases : new Case[] {new Case(DEFAULT_CASE, 0)};
    }

    private static double timeLimit(Method method) {
        Annotation timeout = find(method, JUNIT5 + "Timeout");
        if (element(timeout, "unit") instanceof TimeUnit unit) {
            return unit.toMillis((Long) element(timeout, "value")) / 1e3;
        }
        return element(find(method, TEST), "timeout") instanceof Long milliseconds ? milliseconds / 1e3 : 0;
    }

    public static Verdict run(Class<?> type, String name) {
        Thread.currentThread().setContextClassLoader(type.getClassLoader());
        try {
            Method method = methods(type).stream()
                    .filter(m -> m.getName().equals(name))
                    .min(Comparator.comparingInt(Method::getParameterCount))
                    .orElseThrow();
            checkRunnable(type, method);
            annotated(type, BEFORE_ALL).forEach(before -> invoke(before, null));
            try {
                run(prepare(type.asSubclass(KernelTester.class)), method);
            } finally {
                reversed(annotated(type, AFTER_ALL)).forEach(after -> invoke(after, null));
            }
            return new Verdict("passed", "");
        } catch (Throwable thrown) {
            return isAssumption(thrown)
                    ? new Verdict("skipped", String.valueOf(thrown.getMessage()))
                    : new Verdict("failed", describe(thrown));
        } finally {
            System.out.flush();
        }
    }

    private static void checkRunnable(Class<?> type, Method method) {
        for (Annotation ignore : Arrays.asList(find(method, IGNORE), find(type, IGNORE))) {
            if (element(ignore, "value") instanceof String reason) {
                throw new Skipped(reason.isEmpty() ? "@" + ignore.annotationType().getSimpleName() : reason);
            }
        }
        if (find(method, UNSUPPORTED) != null || method.getParameterCount() > 0) {
            throw new Comparison.Failure("only plain @Test methods without parameters can be run", null);
        }
    }

    private static void run(KernelTester test, Method method) {
        Class<?> expected = element(find(method, TEST), "expected") instanceof Class<?> type
                && !type.getName().equals(JUNIT4 + "Test$None") ? type : null;
        try {
            invoke(method, test);
        } catch (Throwable thrown) {
            // An `expected = Throwable.class` must not turn a wrong result into a pass.
            boolean isExpected = expected != null && expected.isInstance(thrown) && !isAssumption(thrown)
                    && (!(thrown instanceof Comparison.Failure) || expected == AssertionError.class);
            if (isExpected) {
                return;
            }
            throw thrown;
        } finally {
            reversed(annotated(test.getClass(), AFTER)).forEach(after -> invoke(after, test));
        }
        if (expected != null) {
            throw new Comparison.Failure("expected " + expected.getName() + ", but nothing was thrown", null);
        }
    }

    /** Makes a new instance, and runs its {@code @Before} methods. */
    static KernelTester prepare(Class<? extends KernelTester> type) {
        try {
            Constructor<? extends KernelTester> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            KernelTester test = constructor.newInstance();
            annotated(type, BEFORE).forEach(before -> invoke(before, test));
            return test;
        } catch (ReflectiveOperationException e) {
            Outcome.rethrow(e.getCause());
            throw new Comparison.Failure(type.getName() + " needs a constructor without parameters", null);
        }
    }

    static boolean isAssumption(Throwable thrown) {
        Class<?> type = thrown.getClass();
        while (type != null && !ASSUMPTIONS.contains(type.getName())) {
            type = type.getSuperclass();
        }
        return type != null;
    }

    /** Lists the methods, inherited ones first and otherwise by name. An override replaces the original. */
    static List<Method> methods(Class<?> type) {
        Map<String, Method> methods = new LinkedHashMap<>();
        List<Method> inherited = type.getSuperclass() == Object.class ? List.of() : methods(type.getSuperclass());
        List<Method> own = Arrays.stream(type.getDeclaredMethods())
                .filter(method -> !method.isSynthetic())
                .sorted(Comparator.comparing(Method::getName).thenComparing(Method::toString))
                .toList();
        for (List<Method> group : List.of(inherited, own)) {
            for (Method method : group) {
                methods.put(method.getName() + Arrays.toString(method.getParameterTypes()), method);
            }
        }
        return List.copyOf(methods.values());
    }

    private static List<Method> annotated(Class<?> type, String... names) {
        return methods(type).stream().filter(method -> find(method, names) != null).toList();
    }

    private static List<Method> reversed(List<Method> methods) {
        List<Method> copy = new ArrayList<>(methods);
        Collections.reverse(copy);
        return copy;
    }

    private static Annotation find(AnnotatedElement element, String... names) {
        return Arrays.stream(element.getAnnotations())
                .filter(annotation -> List.of(names).contains(annotation.annotationType().getName()))
                .findFirst()
                .orElse(null);
    }

    /** Returns an element of an annotation, or null if either is missing. */
    private static Object element(Annotation annotation, String name) {
        try {
            return annotation == null ? null : invoke(annotation.annotationType().getMethod(name), annotation);
        } catch (NoSuchMethodException e) {
            return null;
        }
    }

    private static Object invoke(Method method, Object receiver) {
        try {
            method.setAccessible(true);
            return method.invoke(receiver);
        } catch (InvocationTargetException | IllegalAccessException e) {
            Outcome.rethrow(e.getCause());
            throw new IllegalStateException(e);
        }
    }

    /** Describes a failure, with the test's own frames only. */
    private static String describe(Throwable thrown) {
        if (thrown instanceof Comparison.Failure) {
            return thrown.getMessage() + (thrown.getCause() == null ? "" : "\n\n" + describe(thrown.getCause()));
        }
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return text.toString().lines()
                .filter(line -> !line.matches(FOREIGN_FRAME))
                .collect(Collectors.joining("\n"));
    }
}
