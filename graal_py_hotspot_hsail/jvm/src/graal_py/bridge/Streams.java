package graal_py.bridge;

import graal_py.bridge.Recipe.Sink;
import java.lang.StackWalker.StackFrame;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What the {@link Redirector} makes a program call in place of the JDK's methods of the same names.
 * Sequential streams and null arguments go straight on to those.
 */
public final class Streams {
    private Streams() {}

    /** The JDK is about to run a terminal operation. */
    public static boolean isParallel(BaseStream<?, ?> stream) {
        String operation = stream.isParallel() ? Site.WALKER.walk(Streams::entry) : null;
        if (operation != null) {
            Site.ofCaller().stay("this " + operation + " is not a terminal operation that is offloaded");
        }
        return stream.isParallel();
    }

    /** The JDK's method that the program has called. Null if it has not, or came by way of this class. */
    private static String entry(Stream<StackFrame> frames) {
        String called = null;
        for (StackFrame frame : frames.skip(1).toList()) {
            if (frame.getDeclaringClass().getClassLoader() != null) {
                return called;
            }
            if (frame.getDeclaringClass() == Streams.class) {
                break;
            }
            called = frame.getMethodName();
        }
        return null;
    }

    public static void forEach(IntStream stream, IntConsumer action) {
        if (!forEach(stream, action, IntConsumer.class)) {
            stream.forEach(action);
        }
    }

    public static void forEach(LongStream stream, LongConsumer action) {
        if (!forEach(stream, action, LongConsumer.class)) {
            stream.forEach(action);
        }
    }

    public static void forEach(DoubleStream stream, DoubleConsumer action) {
        if (!forEach(stream, action, DoubleConsumer.class)) {
            stream.forEach(action);
        }
    }

    public static <T> void forEach(Stream<T> stream, Consumer<? super T> action) {
        if (!forEach(stream, action, Consumer.class)) {
            stream.forEach(action);
        }
    }

    public static int sum(IntStream stream) {
        Reduction job = reduce(stream, Sink.SUM);
        return job == null ? stream.sum() : (int) job.result().orElse(0);
    }

    public static long sum(LongStream stream) {
        Reduction job = reduce(stream, Sink.SUM);
        return job == null ? stream.sum() : job.result().orElse(0);
    }

    public static double sum(DoubleStream stream) {
        if (stream.isParallel()) {
            Site.ofCaller().fallBack("a floating-point sum depends on the order of its terms");
        }
        return stream.sum();
    }

    public static OptionalInt min(IntStream stream) {
        Reduction job = reduce(stream, Sink.MIN);
        return job == null ? stream.min() : job.intResult();
    }

    public static OptionalLong min(LongStream stream) {
        Reduction job = reduce(stream, Sink.MIN);
        return job == null ? stream.min() : job.result();
    }

    public static OptionalInt max(IntStream stream) {
        Reduction job = reduce(stream, Sink.MAX);
        return job == null ? stream.max() : job.intResult();
    }

    public static OptionalLong max(LongStream stream) {
        Reduction job = reduce(stream, Sink.MAX);
        return job == null ? stream.max() : job.result();
    }

    public static long count(IntStream stream) {
        Reduction job = reduce(stream, Sink.COUNT);
        return job == null ? stream.count() : job.result().orElse(0);
    }

    public static long count(LongStream stream) {
        Reduction job = reduce(stream, Sink.COUNT);
        return job == null ? stream.count() : job.result().orElse(0);
    }

    public static long count(DoubleStream stream) {
        Reduction job = reduce(stream, Sink.COUNT);
        return job == null ? stream.count() : job.result().orElse(0);
    }

    public static long count(Stream<?> stream) {
        Reduction job = reduce(stream, Sink.COUNT);
        return job == null ? stream.count() : job.result().orElse(0);
    }

    public static void parallelSetAll(int[] array, IntUnaryOperator generator) {
        if (!setAll(array, generator, IntUnaryOperator.class, i -> array[i] = generator.applyAsInt(i))) {
            Arrays.parallelSetAll(array, generator);
        }
    }

    public static void parallelSetAll(long[] array, IntToLongFunction generator) {
        if (!setAll(array, generator, IntToLongFunction.class, i -> array[i] = generator.applyAsLong(i))) {
            Arrays.parallelSetAll(array, generator);
        }
    }

    public static void parallelSetAll(double[] array, IntToDoubleFunction generator) {
        if (!setAll(array, generator, IntToDoubleFunction.class, i -> array[i] = generator.applyAsDouble(i))) {
            Arrays.parallelSetAll(array, generator);
        }
    }

    public static <T> void parallelSetAll(T[] array, IntFunction<? extends T> generator) {
        if (!setAll(array, generator, IntFunction.class, i -> array[i] = generator.apply(i))) {
            Arrays.parallelSetAll(array, generator);
        }
    }

    /** This and the next two give false or null if they have left the stream to the caller. */
    private static boolean forEach(BaseStream<?, ?> stream, Object action, Class<?> type) {
        if (!stream.isParallel() || action == null) {
            return false;
        }
        Site site = Site.ofCaller();
        Pipeline pipeline = site.inspect(stream);
        return pipeline != null && run(site, pipeline, new ForEach(pipeline, action, type));
    }

    private static Reduction reduce(BaseStream<?, ?> stream, Sink sink) {
        // The JDK counts a stream of known size without running any of its stages.
        if (!stream.isParallel() || sink == Sink.COUNT && Pipeline.isSized(stream)) {
            return null;
        }
        Site site = Site.ofCaller();
        Pipeline pipeline = site.inspect(stream);
        Reduction job = pipeline == null ? null : new Reduction(pipeline, sink);
        return job != null && run(site, pipeline, job) ? job : null;
    }

    private static boolean setAll(Object array, Object generator, Class<?> type, IntConsumer store) {
        return array != null && generator != null && Site.ofCaller().run(new SetAll(array, generator, type, store));
    }

    private static boolean run(Site site, Pipeline pipeline, Job job) {
        boolean hasItems = site.run(job);
        pipeline.checkUnmodified();
        return hasItems;
    }
}
