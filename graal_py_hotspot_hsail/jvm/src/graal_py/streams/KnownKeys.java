package graal_py.streams;

import graal_py.bridge.Lambdas;
import graal_py.bridge.Memory;
import graal_py.bridge.Slot;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * Stands in for the first function of a collector, such as groupingBy's classifier, in one leaf's
 * sink. It answers with what a kernel has computed, so the collector itself is the JDK's, and is
 * run in the JDK's order.
 */
@SuppressWarnings("unchecked")
final class KnownKeys implements Function<Object, Object>, Predicate<Object>, ToIntFunction<Object>,
        ToLongFunction<Object>, ToDoubleFunction<Object> {
    private final Object original;
    /** The array that holds the next element's key, or null if that must be computed here. */
    Object keys;
    int index;

    /** Takes the function's place, in a copy of the accumulator that only this sink has. */
    KnownKeys(Object sink) {
        Slot field = Slot.of(sink.getClass(), "val$accumulator");
        Object accumulator = field.get(sink);
        Object copy = Memory.allocate(accumulator.getClass());
        for (Slot capture : Lambdas.captures(accumulator.getClass())) {
            capture.set(copy, capture.get(accumulator));
        }
        original = Terminal.wrappedBy(accumulator).get(accumulator);
        Terminal.wrappedBy(accumulator).set(copy, this);
        field.set(sink, copy);
    }

    /** Returns the class of an array for the results of a function of some interface. */
    static Class<?> arrayClassFor(Class<?> function) {
        return function == Function.class ? Object[].class
                : function == ToLongFunction.class ? long[].class
                : function == ToDoubleFunction.class ? double[].class : int[].class;
    }

    @Override
    public Object apply(Object element) {
        return keys == null ? ((Function<Object, ?>) original).apply(element) : ((Object[]) keys)[index];
    }

    @Override
    public boolean test(Object element) {
        return keys == null ? ((Predicate<Object>) original).test(element) : ((int[]) keys)[index] != 0;
    }

    @Override
    public int applyAsInt(Object element) {
        return keys == null ? ((ToIntFunction<Object>) original).applyAsInt(element) : ((int[]) keys)[index];
    }

    @Override
    public long applyAsLong(Object element) {
        return keys == null ? ((ToLongFunction<Object>) original).applyAsLong(element) : ((long[]) keys)[index];
    }

    @Override
    public double applyAsDouble(Object element) {
        return keys == null ? ((ToDoubleFunction<Object>) original).applyAsDouble(element) : ((double[]) keys)[index];
    }
}
