package graal_py.streams;

import graal_py.bridge.Slot;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jdk.internal.vm.annotation.DontInline;

/**
 * Some of a stream's items, which a kernel can reach by index: part of a range or of an array.
 * For a range, {@code array} is null and {@code type} is int or long.
 */
record Items(Class<?> type, Object array, long first, long size) {
    private static final Class<?> INT_RANGE = IntStream.range(0, 1).spliterator().getClass();
    private static final String LONG_RANGE = "java.util.stream.Streams$RangeLongSpliterator";
    private static final String ARRAY_LIST = "java.util.ArrayList$ArrayListSpliterator";
    private static final String ANY_LIST = "java.util.AbstractList$RandomAccessSpliterator";
    /** Of the lists with that spliterator, this one has an array. {@code Stream.toList} returns it too. */
    private static final Class<?> FIXED_LIST = List.of().getClass();

    /** The fields of a class of spliterators that say where its items lie. Those it lacks are null. */
    private record SourceFields(Slot first, Slot end, Slot array, Slot list) {}

    private static final ClassValue<SourceFields> LAYOUTS = new ClassValue<>() {
        @Override
        protected SourceFields computeValue(Class<?> type) {
            String name = type.getName();
            if (type == INT_RANGE || name.equals(LONG_RANGE)) {
                return new SourceFields(Slot.of(type, "from"), null, null, null);
            }
            if (name.startsWith("java.util.Spliterators$") && name.endsWith("ArraySpliterator")) {
                return new SourceFields(Slot.of(type, "index"), Slot.of(type, "fence"), Slot.of(type, "array"), null);
            }
            if (name.equals(ANY_LIST)) {
                return new SourceFields(Slot.of(type, "index"), Slot.of(type, "fence"), Slot.of(FIXED_LIST, "elements"), Slot.of(type, "list"));
            }
            return !name.equals(ARRAY_LIST) ? null : new SourceFields(Slot.of(type, "index"), Slot.of(type, "fence"),
                    Slot.of(ArrayList.class, "elementData"), Slot.of(type, "this$0"));
        }
    };

    /** Returns int or long for the spliterator of a range, and otherwise null. */
    static Class<?> rangeTypeOf(Spliterator<?> source) {
        SourceFields layout = LAYOUTS.get(source.getClass());
        return layout != null && layout.array() == null ? layout.first().type : null;
    }

    /** Returns a spliterator's items if they lie in a source of the given type, and otherwise null. */
    @DontInline
    static Items lyingIn(Spliterator<?> source, Class<?> type) {
        SourceFields layout = LAYOUTS.get(source.getClass());
        if (layout == null || type != (layout.array() == null ? layout.first() : layout.array()).type) {
            return null;
        }
        long size = source.estimateSize(); // It also binds a list's spliterator to the list as it is now.
        if (layout.array() == null) {
            return new Items(type, null, ((Number) layout.first().get(source)).longValue(), size);
        }
        Object holder = layout.list() == null ? source : layout.list().get(source);
        if (source.getClass().getName().equals(ANY_LIST) && holder.getClass() != FIXED_LIST) {
            return null;
        }
        Object array = layout.array().get(holder);
        int first = layout.first().getInt(source);
        int end = layout.end().getInt(source);
        return first >= 0 && first <= end && end <= Array.getLength(array) ? new Items(type, array, first, end - first) : null;
    }

    Items slice(long offset, long count) {
        return new Items(type, array, first + offset, count);
    }

    /** Returns the same items in an array that holds no other objects, which a copy would have to bring too. */
    Items isolated() {
        return array instanceof Object[] objects && size < objects.length
                ? new Items(type, Arrays.copyOfRange(objects, (int) first, (int) (first + size)), 0, size)
                : this;
    }

    /** Gives each item in turn to one of the JDK's sinks. There must be no more than fit in an int. */
    @SuppressWarnings("unchecked")
    @DontInline
    void feed(Object sink) {
        int from = (int) first;
        int count = (int) size;
        if (type == int.class) {
            feedRange(from, count, (IntConsumer) sink);
        } else if (type == long.class) {
            feedRange(first, count, (LongConsumer) sink);
        } else if (array instanceof int[] ints) {
            feed(ints, from, from + count, (IntConsumer) sink);
        } else if (array instanceof long[] longs) {
            feed(longs, from, from + count, (LongConsumer) sink);
        } else if (array instanceof double[] doubles) {
            feed(doubles, from, from + count, (DoubleConsumer) sink);
        } else {
            feed((Object[]) array, from, from + count, (Consumer<Object>) sink);
        }
    }

    // Each loop has a method of its own, so that HotSpot profiles and compiles it as it would the JDK's.

    private static void feedRange(int start, int count, IntConsumer sink) {
        for (int i = 0; i < count; i++) {
            sink.accept(start + i);
        }
    }

    private static void feedRange(long start, int count, LongConsumer sink) {
        for (int i = 0; i < count; i++) {
            sink.accept(start + i);
        }
    }

    private static void feed(int[] values, int from, int to, IntConsumer sink) {
        for (int i = from; i < to; i++) {
            sink.accept(values[i]);
        }
    }

    private static void feed(long[] values, int from, int to, LongConsumer sink) {
        for (int i = from; i < to; i++) {
            sink.accept(values[i]);
        }
    }

    private static void feed(double[] values, int from, int to, DoubleConsumer sink) {
        for (int i = from; i < to; i++) {
            sink.accept(values[i]);
        }
    }

    private static void feed(Object[] values, int from, int to, Consumer<Object> sink) {
        for (int i = from; i < to; i++) {
            sink.accept(values[i]);
        }
    }

    Spliterator<?> spliterator() {
        long end = first + size; // A closed range would take a branch that HotSpot has left out of the JDK's loop.
        if (type == int.class) {
            boolean wraps = size > 0 && end > Integer.MAX_VALUE;
            return (wraps ? IntStream.rangeClosed((int) first, Integer.MAX_VALUE) : IntStream.range((int) first, (int) end)).spliterator();
        }
        if (type == long.class) {
            return (end < first ? LongStream.rangeClosed(first, Long.MAX_VALUE) : LongStream.range(first, end)).spliterator();
        }
        int from = (int) first;
        int to = (int) end;
        return array instanceof int[] ints ? Arrays.spliterator(ints, from, to)
                : array instanceof long[] longs ? Arrays.spliterator(longs, from, to)
                : array instanceof double[] doubles ? Arrays.spliterator(doubles, from, to)
                : Arrays.spliterator((Object[]) array, from, to);
    }
}
