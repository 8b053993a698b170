package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Widens or boxes each value. */
final class Conversion extends Step {
    Conversion(Flow upstream, int shape) {
        super(upstream, null, shape);
    }

    @Override
    boolean accept(Value value, Sink next) {
        return next.accept(value.convert(shape));
    }

    @Override
    long size() {
        return upstream.size();
    }

    @Override
    Object toJdk() {
        Object stream = upstream.toJdk();
        if (upstream.shape == INT) {
            IntStream ints = (IntStream) stream;
            return shape == LONG ? ints.asLongStream() : shape == DOUBLE ? ints.asDoubleStream() : ints.boxed();
        }
        return upstream.shape == DOUBLE ? ((DoubleStream) stream).boxed()
                : shape == DOUBLE ? ((LongStream) stream).asDoubleStream() : ((LongStream) stream).boxed();
    }
}
