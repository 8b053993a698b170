package graal_py.streams;

import java.util.Comparator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** Splits exactly as a job's own source does, and runs each part that is not split further as a {@link Leaf}. */
class JobSpliterator<T> implements Spliterator<T> {
    private final Job job;
    Spliterator<?> source;

    private JobSpliterator(Job job, Spliterator<?> source) {
        this.job = job;
        this.source = source;
    }

    static Spliterator<?> of(Job job, Spliterator<?> source) {
        Class<?> values = job.placement.plan.sourceArray;
        return values == int[].class ? new Ints(job, source)
                : values == long[].class ? new Longs(job, source)
                : values == double[].class ? new Doubles(job, source) : new JobSpliterator<>(job, source);
    }

    /** Returns a spliterator with no items, of the kind that the job's source is. */
    static Spliterator<?> emptyFor(Job job) {
        Class<?> values = job.placement.plan.sourceArray;
        return values == int[].class ? Spliterators.emptyIntSpliterator()
                : values == long[].class ? Spliterators.emptyLongSpliterator()
                : values == double[].class ? Spliterators.emptyDoubleSpliterator() : Spliterators.emptySpliterator();
    }

    /** Takes the first of the JDK's chain of sinks. */
    final void runLeaf(Object sinks) {
        Spliterator<?> items = source;
        source = emptyFor(job);
        job.placement.newLeaf(job, sinks).run(items);
    }

    @Override
    @SuppressWarnings("unchecked")
    public Spliterator<T> trySplit() {
        Spliterator<?> prefix = source.trySplit();
        return prefix == null ? null : (Spliterator<T>) of(job, prefix);
    }

    @Override
    public final void forEachRemaining(Consumer<? super T> sink) {
        runLeaf(sink);
    }

    @Override
    @SuppressWarnings("unchecked")
    public final boolean tryAdvance(Consumer<? super T> sink) {
        return ((Spliterator<T>) source).tryAdvance(sink);
    }

    @Override
    public final long estimateSize() {
        return source.estimateSize();
    }

    @Override
    public final long getExactSizeIfKnown() {
        return source.getExactSizeIfKnown();
    }

    @Override
    public final int characteristics() {
        return source.characteristics();
    }

    @Override
    @SuppressWarnings("unchecked")
    public final Comparator<? super T> getComparator() {
        return ((Spliterator<T>) source).getComparator();
    }

    private static final class Ints extends JobSpliterator<Integer> implements Spliterator.OfInt {
        Ints(Job job, Spliterator<?> source) {
            super(job, source);
        }

        @Override
        public Spliterator.OfInt trySplit() {
            return (Spliterator.OfInt) super.trySplit();
        }

        @Override
        public boolean tryAdvance(IntConsumer sink) {
            return ((Spliterator.OfInt) source).tryAdvance(sink);
        }

        @Override
        public void forEachRemaining(IntConsumer sink) {
            runLeaf(sink);
        }
    }

    private static final class Longs extends JobSpliterator<Long> implements Spliterator.OfLong {
        Longs(Job job, Spliterator<?> source) {
            super(job, source);
        }

        @Override
        public Spliterator.OfLong trySplit() {
            return (Spliterator.OfLong) super.trySplit();
        }

        @Override
        public boolean tryAdvance(LongConsumer sink) {
            return ((Spliterator.OfLong) source).tryAdvance(sink);
        }

        @Override
        public void forEachRemaining(LongConsumer sink) {
            runLeaf(sink);
        }
    }

    private static final class Doubles extends JobSpliterator<Double> implements Spliterator.OfDouble {
        Doubles(Job job, Spliterator<?> source) {
            super(job, source);
        }

        @Override
        public Spliterator.OfDouble trySplit() {
            return (Spliterator.OfDouble) super.trySplit();
        }

        @Override
        public boolean tryAdvance(DoubleConsumer sink) {
            return ((Spliterator.OfDouble) source).tryAdvance(sink);
        }

        @Override
        public void forEachRemaining(DoubleConsumer sink) {
            runLeaf(sink);
        }
    }
}
