package graal_py.streams;

import graal_py.bridge.Classes;
import graal_py.bridge.Lambdas;
import graal_py.bridge.Memory;
import graal_py.bridge.Slot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * A key function is one that a collector of the JDK's applies to every element, so that a kernel can
 * do that beforehand. In {@code groupingBy(f, summingInt(g))} there are two, and so there are in {@code toMap(f, g)}.
 *
 * @param accumulator the JDK's lambda that has captured the function
 * @param capture the field of that lambda
 */
record KeyFunction(Object accumulator, Slot capture) {
    /** This is where a kind of accumulator keeps its functions, and another accumulator that gets the same elements, or null. */
    private record Captures(List<Slot> functions, Slot downstream) {}

    private static final List<Class<?>> INTERFACES =
            List.of(Function.class, Predicate.class, ToIntFunction.class, ToLongFunction.class, ToDoubleFunction.class);

    private static final ClassValue<Captures> CAPTURES = new ClassValue<>() {
        @Override
        protected Captures computeValue(Class<?> type) {
            List<Slot> functions = new ArrayList<>();
            Slot downstream = null;
            boolean isCollecting = Lambdas.isLambda(type) && type.getNestHost().getName().equals("java.util.stream.Collectors");
            if (isCollecting && !Lambdas.callsMethodNamed(type, "flatMapping")) { // Its streams must be the JVM's own.
                boolean passesOn = Lambdas.callsMethodNamed(type, "$groupingBy$") || Lambdas.callsMethodNamed(type, "$partitioningBy$");
                for (Slot capture : Lambdas.captures(type)) {
                    if (INTERFACES.contains(capture.type)) {
                        functions.add(capture);
                    } else if (passesOn && capture.type == BiConsumer.class) {
                        downstream = capture;
                    }
                }
            }
            return new Captures(functions, downstream);
        }
    };

    /** Returns the key functions of any object, in the order in which they are applied. Most objects have none. */
    static List<KeyFunction> allOf(Object accumulator) {
        List<KeyFunction> all = new ArrayList<>();
        for (; accumulator != null; accumulator = downstreamOf(accumulator)) {
            for (Slot capture : CAPTURES.get(accumulator.getClass()).functions()) {
                all.add(new KeyFunction(accumulator, capture));
            }
        }
        return all;
    }

    /** Returns the places in a list of the functions that are not such as {@code Function.identity()}, or that of {@code counting()}. */
    static int[] placesOfCostly(List<KeyFunction> functions) {
        int[] places = new int[functions.size()];
        int count = 0;
        for (int place = 0; place < places.length; place++) {
            Object function = functions.get(place).get();
            if (function != null && (!Classes.isOfJdk(function.getClass()) || Lambdas.captures(function.getClass()).length > 0)) {
                places[count++] = place;
            }
        }
        return Arrays.copyOf(places, count);
    }

    private static Object downstreamOf(Object accumulator) {
        Slot downstream = CAPTURES.get(accumulator.getClass()).downstream();
        return downstream == null ? null : downstream.get(accumulator);
    }

    /** Copies an accumulator, and those below it, so that its key functions can be replaced. */
    static Object copyOf(Object accumulator) {
        Captures captures = CAPTURES.get(accumulator.getClass());
        if (captures.functions().isEmpty()) {
            return accumulator;
        }
        Object copy = Memory.allocate(accumulator.getClass());
        for (Slot capture : Lambdas.captures(accumulator.getClass())) {
            capture.set(copy, capture == captures.downstream() ? copyOf(capture.get(accumulator)) : capture.get(accumulator));
        }
        return copy;
    }

    Object get() {
        return capture.get(accumulator);
    }

    boolean isPredicate() {
        return capture.type == Predicate.class;
    }

    /** Tells whether the collector throws if the function returns null, before it applies the next function. */
    boolean rejectsNull() {
        return capture.type == Function.class && downstreamOf(accumulator) != null;
    }

    /** Returns the class of an array for the function's results. */
    Class<?> arrayClass() {
        return capture.type == Function.class ? Object[].class
                : capture.type == ToLongFunction.class ? long[].class
                : capture.type == ToDoubleFunction.class ? double[].class : int[].class;
    }
}
