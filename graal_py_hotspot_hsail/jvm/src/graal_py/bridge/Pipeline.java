package graal_py.bridge;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Spliterator;
import java.util.function.Supplier;
import java.util.stream.BaseStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** A stream's source and stages, as the private fields of java.util.stream tell them. */
final class Pipeline {
    private static final Class<?> STAGE = Stream.empty().getClass().getSuperclass().getSuperclass();
    private static final Field PREVIOUS = field(STAGE, "previousStage");
    private static final Field HEAD = field(STAGE, "sourceStage");
    private static final Field IS_USED = field(STAGE, "linkedOrConsumed");
    private static final Field SOURCE = field(STAGE, "sourceSpliterator");
    private static final Field SOURCE_SUPPLIER = field(STAGE, "sourceSupplier");
    private static final Field FLAGS = field(STAGE, "combinedFlags");
    /** The flag that a stream of known size has, and that a filter takes from it. */
    private static final int SIZED = flagsOf(IntStream.range(0, 1)) & ~flagsOf(IntStream.range(0, 1).filter(i -> true));

    private static final Class<?> INT_RANGE = IntStream.range(0, 1).spliterator().getClass();
    private static final Class<?> LONG_RANGE = LongStream.range(0, 1).spliterator().getClass();

    /** The field in which a stage keeps its function. Other stages have neither. */
    private static final ClassValue<Field> FUNCTIONS = new ClassValue<>() {
        @Override
        protected Field computeValue(Class<?> stage) {
            String operation = operationOf(stage);
            boolean maps = operation.equals("map") || operation.startsWith("mapTo");
            if (!maps && !operation.equals("filter")) {
                throw new Refusal("the stream has a " + operation + " stage; only map and filter are offloaded");
            }
            return field(stage, maps ? "val$mapper" : "val$predicate");
        }
    };

    private static final ClassValue<Field> RANGE_STARTS = new ClassValue<>() {
        @Override
        protected Field computeValue(Class<?> range) {
            return field(range, "from");
        }
    };

    private final BaseStream<?, ?> stream;
    private final Deque<Object> stages = new ArrayDeque<>();
    private final Object head;
    private final Spliterator<?> source;
    private final long size;
    /** Of a range; otherwise null. */
    private final Number start;
    /** Of any other source, once they have been drawn from it. */
    private Object elements;

    /** Leaves the stream as it is. */
    Pipeline(BaseStream<?, ?> stream) {
        if (!STAGE.isInstance(stream)) {
            throw new Refusal("the stream is a " + stream.getClass().getName() + ", not one of the JDK's");
        }
        this.stream = stream;
        Object stage = stream;
        for (Object previous; (previous = Memory.read(stage, PREVIOUS)) != null; stage = previous) {
            FUNCTIONS.get(stage.getClass());
            stages.addFirst(stage);
        }
        head = stage;
        if (Memory.read(head, SOURCE_SUPPLIER) instanceof Supplier<?> supplier) {
            Memory.write(head, SOURCE, supplier.get());
            Memory.write(head, SOURCE_SUPPLIER, null);
        }
        source = (Spliterator<?>) Memory.read(head, SOURCE);
        size = source.getExactSizeIfKnown();
        boolean isRange = source.getClass() == INT_RANGE || source.getClass() == LONG_RANGE;
        if (size < 0 || !isRange && size > Integer.MAX_VALUE) {
            throw new Refusal("the stream's source is neither a range, an array nor a collection of known size");
        }
        start = isRange ? (Number) Memory.read(source, RANGE_STARTS.get(source.getClass())) : null;
    }

    /** Whether the JDK would refuse to run it again. */
    static boolean isUsed(BaseStream<?, ?> stream) {
        if (!STAGE.isInstance(stream)) {
            return false;
        }
        Object head = Memory.read(stream, HEAD);
        boolean isClosed = Memory.read(head, SOURCE) == null && Memory.read(head, SOURCE_SUPPLIER) == null;
        return isClosed || (Boolean) Memory.read(stream, IS_USED);
    }

    static boolean isSized(BaseStream<?, ?> stream) {
        return STAGE.isInstance(stream) && (flagsOf(stream) & SIZED) == SIZED;
    }

    private static int flagsOf(Object stage) {
        return (Integer) Memory.read(stage, FLAGS);
    }

    private static String operationOf(Class<?> stage) {
        if (stage.getEnclosingMethod() == null) {
            return stage.getName().contains("SortedOps") ? "sorted" : stage.getSimpleName();
        }
        String holder = stage.getEnclosingClass().getSimpleName();
        return holder.endsWith("Ops") ? holder.replace("Ops", "").toLowerCase() : stage.getEnclosingMethod().getName();
    }

    private static Field field(Class<?> holder, String name) {
        Field field = Memory.findField(holder, name);
        if (field == null) {
            throw new Refusal("this JDK's streams are built in an unknown way");
        }
        return field;
    }

    long size() {
        return size;
    }

    /** Throws if the source is a collection that objects to having been modified meanwhile. */
    void checkUnmodified() {
        if (start == null) {
            FailFast.check(source);
        }
    }

    /** The stream itself, ready to run once more, on some of its items only. */
    BaseStream<?, ?> part(long from, long to) {
        Memory.write(head, SOURCE, slice(from, to));
        Memory.write(stream, IS_USED, false);
        return stream;
    }

    private Spliterator<?> slice(long from, long to) {
        if (start != null) {
            long first = start.longValue() + from;
            long last = start.longValue() + to - 1;
            return start instanceof Long
                    ? LongStream.rangeClosed(first, last).spliterator()
                    : IntStream.rangeClosed((int) first, (int) last).spliterator();
        }
        Object array = elements();
        return array instanceof int[] ints ? Arrays.spliterator(ints, (int) from, (int) to)
                : array instanceof long[] longs ? Arrays.spliterator(longs, (int) from, (int) to)
                : array instanceof double[] doubles ? Arrays.spliterator(doubles, (int) from, (int) to)
                : Arrays.spliterator((Object[]) array, (int) from, (int) to);
    }

    private Object elements() {
        if (elements == null) {
            elements = drain();
        }
        return elements;
    }

    private Object drain() {
        if (head instanceof IntStream) {
            return StreamSupport.intStream((Spliterator.OfInt) source, false).toArray();
        }
        if (head instanceof LongStream) {
            return StreamSupport.longStream((Spliterator.OfLong) source, false).toArray();
        }
        return head instanceof Stream
                ? StreamSupport.stream(source, false).toArray()
                : StreamSupport.doubleStream((Spliterator.OfDouble) source, false).toArray();
    }

    /** A launch of some of the items through the stages. The stream counts as used from now on. */
    Launch.Builder builder(long from, int count) {
        Memory.write(stream, IS_USED, true);
        Launch.Builder builder = start == null ? Launch.Builder.ofArray(copyOfElements((int) from, count))
                : start instanceof Long ? Launch.Builder.ofLongRange(start.longValue() + from, count)
                : Launch.Builder.ofRange((int) (start.longValue() + from), count);
        for (Object stage : stages) {
            Field function = FUNCTIONS.get(stage.getClass());
            boolean isFilter = function.getName().equals("val$predicate");
            builder.call(Memory.read(stage, function), function.getType(), true, isFilter);
        }
        return builder;
    }

    private Object copyOfElements(int from, int count) {
        if (count == size) {
            return elements();
        }
        Object copy = Array.newInstance(elements().getClass().getComponentType(), count);
        System.arraycopy(elements, from, copy, 0, count);
        return copy;
    }
}
