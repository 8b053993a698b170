package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;
import static graalpy.streams.Shapes.OBJECT;

import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Passes on the values of the stream that a function makes of each value. */
final class FlatMapping extends Step {
    FlatMapping(Flow upstream, Object function, int shape) {
        super(upstream, function, shape);
    }

    @Override
    boolean accept(Value value, Sink next) {
        Object inner = value.map(function, OBJECT).asObject();
        if (inner instanceof FlowStream<?, ?> stream) {
            return stream.take().each(next);
        }
        return inner == null || Forwarder.drain((BaseStream<?, ?>) inner, shape, next);
    }

    @Override
    @SuppressWarnings("unchecked")
    Object toJdk() {
        Object stream = upstream.toJdk();
        if (upstream.shape != OBJECT) {
            return shape == INT ? ((IntStream) stream).flatMap((IntFunction<IntStream>) function)
                    : shape == LONG ? ((LongStream) stream).flatMap((LongFunction<LongStream>) function)
                    : ((DoubleStream) stream).flatMap((DoubleFunction<DoubleStream>) function);
        }
        Stream<Object> objects = (Stream<Object>) stream;
        return shape == INT ? objects.flatMapToInt((Function<Object, IntStream>) function)
                : shape == LONG ? objects.flatMapToLong((Function<Object, LongStream>) function)
                : shape == DOUBLE ? objects.flatMapToDouble((Function<Object, DoubleStream>) function)
                : objects.flatMap((Function<Object, Stream<?>>) function);
    }
}
