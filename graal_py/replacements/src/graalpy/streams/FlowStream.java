package graalpy.streams;

import graalpy.api.OutOfLine;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.stream.BaseStream;

/**
 * Presents a flow as one of the JDK's streams, and holds what is the same for all four shapes.
 * It always runs in sequence. An operation that a flow does not have goes to {@link #jdk}.
 */
@SuppressWarnings("unchecked")
abstract class FlowStream<T, S extends BaseStream<T, S>> implements BaseStream<T, S> {
    private final Flow flow;
    private boolean isUsed;

    FlowStream(Flow flow) {
        this.flow = flow;
    }

    /** Returns the flow, which only one operation may take. */
    final Flow take() {
        if (isUsed) {
            throw usedUp();
        }
        isUsed = true;
        return flow;
    }

    /** Returns the flow, for an operation whose function must not be null. */
    final Flow take(Object function) {
        Objects.requireNonNull(function);
        return take();
    }

    /** Returns the flow, for an operation whose count must not be negative. */
    final Flow take(long count) {
        if (count < 0) {
            throw new IllegalArgumentException(Long.toString(count));
        }
        return take();
    }

    @OutOfLine
    private static RuntimeException usedUp() {
        return new IllegalStateException("stream has already been operated upon or closed");
    }

    final S jdk() {
        return (S) take().toJdk();
    }

    public final long count() {
        Flow values = take();
        long size = values.size();
        return size >= 0 ? size : new Reduction(flow.shape, Reduction.COUNT, null).of(values).count;
    }

    final Reduction reduced(int way) {
        return new Reduction(flow.shape, way, null).of(take());
    }

    final Reduction reduced(int way, Object function) {
        return new Reduction(flow.shape, way, function).of(take(function));
    }

    final Reduction reduced(Value identity, Object operator) {
        return new Reduction(flow.shape, Reduction.OPERATOR, operator).from(identity).of(take(operator));
    }

    final Reduction first() {
        Reduction first = new Reduction(flow.shape, Reduction.OPERATOR, null);
        take().each(new Sink() {
            @Override
            boolean accept(Value value) {
                if (first.count++ == 0) {
                    first.from(value);
                }
                return false;
            }
        });
        return first;
    }

    /** Tells whether a predicate gives a certain answer for some value. */
    final boolean finds(Object predicate, boolean answer) {
        var search = new Sink() {
            boolean hasFound;

            @Override
            boolean accept(Value value) {
                hasFound = hasFound || value.satisfies(predicate) == answer;
                return !hasFound;
            }
        };
        take(predicate).each(search);
        return search.hasFound;
    }

    final void giveAllTo(Object action) {
        Kernels.forEach(take(action), action);
    }

    final <R> R accumulated(Supplier<R> supplier, Object accumulator, Object combiner) {
        Objects.requireNonNull(combiner);
        Objects.requireNonNull(supplier);
        Flow values = take(accumulator);
        R container = supplier.get();
        values.each(new Sink() {
            @Override
            boolean accept(Value value) {
                value.accumulate(accumulator, container);
                return true;
            }
        });
        return container;
    }

    static OptionalDouble optionalMean(double sum, long count) {
        return count == 0 ? OptionalDouble.empty() : OptionalDouble.of(sum / count);
    }

    final Object gathered() {
        Flow values = take();
        return new Gathering(values).of(values).toArray();
    }

    @Override
    public final boolean isParallel() {
        return false;
    }

    @Override
    public final S sequential() {
        return (S) this;
    }

    @Override
    public final S parallel() {
        return (S) this;
    }

    @Override
    public final S unordered() {
        return jdk().unordered();
    }

    @Override
    public final S onClose(Runnable action) {
        return jdk().onClose(action);
    }

    @Override
    public final void close() {
        isUsed = true;
    }
}
