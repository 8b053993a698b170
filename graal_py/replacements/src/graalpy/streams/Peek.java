package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Shows each value to a consumer, and passes it on. */
final class Peek extends Step {
    Peek(Flow upstream, Object function) {
        super(upstream, function, upstream.shape);
    }

    @Override
    boolean accept(Value value, Sink next) {
        value.giveTo(function);
        return next.accept(value);
    }

    @Override
    long size() {
        return upstream.size();
    }

    @Override
    @SuppressWarnings("unchecked")
    Object toJdk() {
        Object stream = upstream.toJdk();
        return shape == INT ? ((IntStream) stream).peek((IntConsumer) function)
                : shape == LONG ? ((LongStream) stream).peek((LongConsumer) function)
                : shape == DOUBLE ? ((DoubleStream) stream).peek((DoubleConsumer) function)
                : ((Stream<Object>) stream).peek((Consumer<Object>) function);
    }
}
