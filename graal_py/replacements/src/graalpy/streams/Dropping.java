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

/** Passes on the values from the first that fails a predicate. */
final class Dropping extends Step {
    private boolean isDropping = true;

    Dropping(Flow upstream, Object function) {
        super(upstream, function, upstream.shape);
    }

    @Override
    boolean accept(Value value, Sink next) {
        isDropping = isDropping && value.satisfies(function);
        return isDropping || next.accept(value);
    }

    @Override
    @SuppressWarnings("unchecked")
    Object toJdk() {
        Object stream = upstream.toJdk();
        return shape == INT ? ((IntStream) stream).dropWhile((IntPredicate) function)
                : shape == LONG ? ((LongStream) stream).dropWhile((LongPredicate) function)
                : shape == DOUBLE ? ((DoubleStream) stream).dropWhile((DoublePredicate) function)
                : ((Stream<Object>) stream).dropWhile((Predicate<Object>) function);
    }
}
