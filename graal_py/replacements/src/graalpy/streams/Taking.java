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

/** Passes on the values up to the first that fails a predicate. */
final class Taking extends Step {
    private boolean isTaking = true;
    private boolean isWanted = true;

    Taking(Flow upstream, Object function) {
        super(upstream, function, upstream.shape);
    }

    @Override
    boolean accept(Value value, Sink next) {
        isTaking = isTaking && value.satisfies(function);
        if (isTaking) {
            isWanted = next.accept(value);
        }
        return isTaking && isWanted;
    }

    @Override
    boolean each(Sink next) {
        super.each(next);
        return isWanted;
    }

    @Override
    @SuppressWarnings("unchecked")
    Object toJdk() {
        Object stream = upstream.toJdk();
        return shape == INT ? ((IntStream) stream).takeWhile((IntPredicate) function)
                : shape == LONG ? ((LongStream) stream).takeWhile((LongPredicate) function)
                : shape == DOUBLE ? ((DoubleStream) stream).takeWhile((DoublePredicate) function)
                : ((Stream<Object>) stream).takeWhile((Predicate<Object>) function);
    }
}
