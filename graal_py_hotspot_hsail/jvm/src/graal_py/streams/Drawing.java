package graal_py.streams;

import java.lang.reflect.Array;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/**
 * Draws the items of a source that has no index into an array, a bounded number at a time. While it
 * has a {@code bypass}, it only counts them on their way to that sink.
 */
class Drawing implements Consumer<Object>, IntConsumer, LongConsumer, DoubleConsumer {
    private static final int FIRST_CAPACITY = 16;

    private final Class<?> arrayClass;
    private Object array;
    private int capacity;

    Object bypass;
    int count;
    int limit;

    Drawing(Class<?> arrayClass) {
        this.arrayClass = arrayClass;
        array = Array.newInstance(arrayClass.getComponentType(), 0);
    }

    /** Draws so many items, or all that are left if those are fewer. */
    @SuppressWarnings("unchecked")
    static Items draw(Spliterator<?> source, Class<?> arrayClass, int most) {
        Drawing drawing = new Drawing(arrayClass);
        Spliterator<Object> items = (Spliterator<Object>) source;
        while (drawing.count < most && items.tryAdvance(drawing)) {
            // A spliterator of primitives finds the consumer of its own type, and boxes nothing.
        }
        return drawing.items();
    }

    final Items items() {
        return new Items(arrayClass, array, 0, count);
    }

    /** Is called when the count reaches the limit. */
    void atLimit() {}

    @Override
    public final void accept(int value) {
        if (bypass != null) {
            ((IntConsumer) bypass).accept(value);
        } else {
            ((int[]) room())[count] = value;
        }
        advance();
    }

    @Override
    public final void accept(long value) {
        if (bypass != null) {
            ((LongConsumer) bypass).accept(value);
        } else {
            ((long[]) room())[count] = value;
        }
        advance();
    }

    @Override
    public final void accept(double value) {
        if (bypass != null) {
            ((DoubleConsumer) bypass).accept(value);
        } else {
            ((double[]) room())[count] = value;
        }
        advance();
    }

    @Override
    @SuppressWarnings("unchecked")
    public final void accept(Object value) {
        if (arrayClass == int[].class) { // A program's own spliterator of primitives may box them.
            accept((int) (Integer) value);
        } else if (arrayClass == long[].class) {
            accept((long) (Long) value);
        } else if (arrayClass == double[].class) {
            accept((double) (Double) value);
        } else {
            if (bypass != null) {
                ((Consumer<Object>) bypass).accept(value);
            } else {
                ((Object[]) room())[count] = value;
            }
            advance();
        }
    }

    private Object room() {
        if (count == capacity) {
            capacity = Math.max(FIRST_CAPACITY, 2 * capacity);
            Object larger = Array.newInstance(arrayClass.getComponentType(), capacity);
            System.arraycopy(array, 0, larger, 0, count);
            array = larger;
        }
        return array;
    }

    private void advance() {
        if (++count == limit) {
            atLimit();
        }
    }
}
