package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

import java.util.function.DoubleFunction;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongFunction;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Passes on what a function makes of each value. */
final class Mapping extends Step {
    Mapping(Flow upstream, Object function, int shape) {
        super(upstream, function, shape);
    }

    @Override
    boolean accept(Value value, Sink next) {
        return next.accept(value.map(function, shape));
    }

    @Override
    long size() {
        return upstream.size();
    }

    @Override
    @SuppressWarnings("unchecked")
    Object toJdk() {
        Object stream = upstream.toJdk();
        if (upstream.shape == INT) {
            IntStream ints = (IntStream) stream;
            return shape == INT ? ints.map((IntUnaryOperator) function)
                    : shape == LONG ? ints.mapToLong((IntToLongFunction) function)
                    : shape == DOUBLE ? ints.mapToDouble((IntToDoubleFunction) function)
                    : ints.mapToObj((IntFunction<?>) function);
        }
        if (upstream.shape == LONG) {
            LongStream longs = (LongStream) stream;
            return shape == INT ? longs.mapToInt((LongToIntFunction) function)
                    : shape == LONG ? longs.map((LongUnaryOperator) function)
                    : shape == DOUBLE ? longs.mapToDouble((LongToDoubleFunction) function)
                    : longs.mapToObj((LongFunction<?>) function);
        }
        if (upstream.shape == DOUBLE) {
            DoubleStream doubles = (DoubleStream) stream;
            return shape == INT ? doubles.mapToInt((DoubleToIntFunction) function)
                    : shape == LONG ? doubles.mapToLong((DoubleToLongFunction) function)
                    : shape == DOUBLE ? doubles.map((DoubleUnaryOperator) function)
                    : doubles.mapToObj((DoubleFunction<?>) function);
        }
        Stream<Object> objects = (Stream<Object>) stream;
        return shape == INT ? objects.mapToInt((ToIntFunction<Object>) function)
                : shape == LONG ? objects.mapToLong((ToLongFunction<Object>) function)
                : shape == DOUBLE ? objects.mapToDouble((ToDoubleFunction<Object>) function)
                : objects.map((Function<Object, ?>) function);
    }
}
