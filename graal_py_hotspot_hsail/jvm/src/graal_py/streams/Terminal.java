package graal_py.streams;

import graal_py.bridge.Lambdas;
import graal_py.bridge.Memory;
import graal_py.bridge.Slot;
import java.util.Arrays;
import java.util.List;

/** Finds the program's function in one of the JDK's terminal operations. */
final class Terminal {
    /** An operation keeps a function in the first of these fields that it has. */
    private static final List<String> FIELDS = List.of("consumer", "val$operator", "sinkSupplier", "val$accumulator");

    private static final ClassValue<Slot> FUNCTIONS = new ClassValue<>() {
        @Override
        protected Slot computeValue(Class<?> operation) {
            for (String name : FIELDS) {
                if (Memory.findField(operation, name) != null) {
                    return Slot.of(operation, name);
                }
            }
            return null;
        }
    };
    private static final ClassValue<Slot> WRAPPED = new ClassValue<>() {
        @Override
        protected Slot computeValue(Class<?> function) {
            String host = Lambdas.isLambda(function) ? function.getNestHost().getName() : "";
            return host.equals("java.util.Arrays") || host.equals("java.util.stream.MatchOps") ? Lambdas.captures(function)[1] : null;
        }
    };

    private Terminal() {}

    /** Returns the function that an operation calls, which may be the JDK's, or null. */
    static Object functionOf(Object operation) {
        Slot slot = slotOf(operation);
        return slot == null ? null : slot.get(operation);
    }

    static Slot slotOf(Object operation) {
        return operation == null ? null : FUNCTIONS.get(operation.getClass());
    }

    /** Returns the field in which a function of the JDK's keeps the generator or predicate, or null. */
    static Slot wrappedBy(Object function) {
        return function == null || function.getClass().getClassLoader() != null ? null : WRAPPED.get(function.getClass());
    }

    /** Returns the array that a function fills if it is that of parallelSetAll, and otherwise null. */
    static Object arrayFilledBy(Object function) {
        boolean fills = wrappedBy(function) != null && function.getClass().getNestHost() == Arrays.class;
        return fills ? Lambdas.captures(function.getClass())[0].get(function) : null;
    }

    /** Returns the constant that tells anyMatch, allMatch and noneMatch apart. */
    static Enum<?> matchKindOf(Object function) {
        return (Enum<?>) Lambdas.captures(function.getClass())[0].get(function);
    }

    /** Has the sink of anyMatch, allMatch or noneMatch act as if it had met the value that it seeks. */
    static void endMatch(Object sink) {
        Slot stop = Slot.of(sink.getClass(), "stop");
        Slot value = Slot.of(sink.getClass(), "value");
        if (!(Boolean) stop.get(sink)) {
            stop.set(sink, true);
            value.set(sink, !(Boolean) value.get(sink));
        }
    }

    static void addToCount(Object sink, long count) {
        Slot.of(sink.getClass(), "count").addLong(sink, count);
    }
}
