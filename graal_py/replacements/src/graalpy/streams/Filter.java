package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

import java.util.function.DoublePredicate;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Passes on the values that satisfy a predicate. */
final class Filter extends Step {
    Filter(Flow upstream, Object function) {
        super(upstream, function, upstream.shape);
    }

    @Override
    boolean accept(Value value, Sink next) {
        return !value.satisfies(function) || next.accept(value);
    }

    @Override
    @SuppressWarnings("unchecked")
    Object toJdk() {
        Object stream = upstream.toJdk();
        return shape == INT ? ((IntStream) stream).filter((IntPredicate) function)
                : shape == LONG ? ((LongStream) stream).filter((LongPredicate) function)
                : shape == DOUBLE ? ((DoubleStream) stream).filter((DoublePredicate) function)
                : ((Stream<Object>) stream).filter((Predicate<Object>) function);
    }
}
