package graal_py.streams;

import graal_py.bridge.Slot;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * Stands in for a {@link KeyFunction} in one leaf's sink. It answers with what a kernel has computed,
 * so the collector itself is the JDK's, and is run in the JDK's order.
 */
@SuppressWarnings("unchecked")
final class KnownKeys implements Function<Object, Object>, Predicate<Object>, ToIntFunction<Object>,
        ToLongFunction<Object>, ToDoubleFunction<Object> {
    private final Object original;
    /** The array that holds the next element's key, or null if that must be computed here. */
    Object keys;
    int index;

    private KnownKeys(Object original) {
        this.original = original;
    }

    /** Takes the place of each key function, in a copy of the accumulator that only this sink has. */
    static KnownKeys[] standIn(Object sink) {
        Slot field = Slot.of(sink.getClass(), "val$accumulator");
        field.set(sink, KeyFunction.copyOf(field.get(sink)));
        List<KeyFunction> functions = KeyFunction.allOf(field.get(sink));
        KnownKeys[] all = new KnownKeys[functions.size()];
        for (int i = 0; i < all.length; i++) {
            KeyFunction function = functions.get(i);
            function.capture().set(function.accumulator(), all[i] = new KnownKeys(function.get()));
        }
        return all;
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
