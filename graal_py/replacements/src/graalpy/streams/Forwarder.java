package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

import java.util.function.DoublePredicate;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Forwards to a sink the values of a stream that is not one of ours. */
final class Forwarder implements IntPredicate, LongPredicate, DoublePredicate, Predicate<Object> {
    private final Sink next;

    private Forwarder(Sink next) {
        this.next = next;
    }

    /** Runs and closes a stream, and returns false if the sink wanted no more. */
    static boolean drain(BaseStream<?, ?> stream, int shape, Sink next) {
        try (stream) {
            Forwarder forwarder = new Forwarder(next);
            return shape == INT ? ((IntStream) stream).sequential().allMatch(forwarder)
                    : shape == LONG ? ((LongStream) stream).sequential().allMatch(forwarder)
                    : shape == DOUBLE ? ((DoubleStream) stream).sequential().allMatch(forwarder)
                    : ((Stream<?>) stream).sequential().allMatch(forwarder);
        }
    }

    @Override
    public Forwarder negate() { // The four interfaces each have their own.
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean test(int value) {
        return next.accept(Value.of(value));
    }

    @Override
    public boolean test(long value) {
        return next.accept(Value.of(value));
    }

    @Override
    public boolean test(double value) {
        return next.accept(Value.of(value));
    }

    @Override
    public boolean test(Object value) {
        return next.accept(Value.of(value));
    }
}
