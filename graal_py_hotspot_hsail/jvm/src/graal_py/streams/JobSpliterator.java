package graal_py.streams;

import java.util.Comparator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import jdk.internal.vm.annotation.DontInline;

/** Splits exactly as a job's own source does, and runs each part that is not split further as a {@link Leaf}. */
class JobSpliterator<T> implements Spliterator<T> {
    private final Job job;
    private Spliterator<?> source;
    /** Items that come besides the source's, or null. */
    private Spliterator<?> unused;
    /** The number of this part's items, counted from the first, beyond which none will be used. */
    private long wanted;
    /** The leaf from which the JDK has started to take values one at a time, or null. */
    private Leaf opened;

    private JobSpliterator(Job job, Spliterator<?> source) {
        this.job = job;
        this.source = source;
        wanted = job.wanted;
    }

    /** Returns the spliterator for a whole job. */
    static Spliterator<?> of(Job job, Spliterator<?> source) {
        JobSpliterator<?> whole = partOf(job, source);
        whole.unused = job.unused == null ? null : job.unused.spliterator();
        return whole;
    }

    private static JobSpliterator<?> partOf(Job job, Spliterator<?> source) {
        Class<?> values = job.placement.plan.sourceArray;
        return values == int[].class ? new Ints(job, source)
                : values == long[].class ? new Longs(job, source)
                : values == double[].class ? new Doubles(job, source) : new JobSpliterator<>(job, source);
    }

    /** Returns a spliterator with no items, for the same type of values as another. */
    static Spliterator<?> emptyLike(Spliterator<?> source) {
        return source instanceof Spliterator.OfInt ? Spliterators.emptyIntSpliterator()
                : source instanceof Spliterator.OfLong ? Spliterators.emptyLongSpliterator()
                : source instanceof Spliterator.OfDouble ? Spliterators.emptyDoubleSpliterator() : Spliterators.emptySpliterator();
    }

    /** Gives all the values to a chain of the JDK's sinks. */
    @DontInline
    final void runLeaf(Object sinks) {
        if (opened != null) {
            while (opened.advance(source)) {
                // Each call gives one value.
            }
            return;
        }
        if (unused != null) {
            ((JobSpliterator<?>) trySplit()).runLeaf(sinks);
        }
        Spliterator<?> items = source;
        source = emptyLike(items);
        job.placement.newLeaf(job, sinks).run(items);
    }

    /** Gives at most one value to a chain of the JDK's sinks, which is the same at each call. */
    @SuppressWarnings("unchecked")
    final boolean advance(Object sinks) {
        if (!job.placement.plan.isLazy) {
            return ((Spliterator<Object>) source).tryAdvance((Consumer<Object>) sinks);
        }
        if (opened == null) {
            opened = job.placement.newLeaf(job, sinks).open(source, wanted);
        }
        return opened.advance(source);
    }

    @Override
    @SuppressWarnings("unchecked")
    @DontInline
    public Spliterator<T> trySplit() {
        Spliterator<?> items = opened != null ? null : unused != null ? unused : source.trySplit();
        unused = null;
        if (items == null) {
            return null;
        }
        JobSpliterator<?> prefix = partOf(job, items);
        prefix.wanted = wanted;
        wanted -= wanted == Long.MAX_VALUE ? 0 : items.estimateSize();
        return (Spliterator<T>) prefix;
    }

    @Override
    public final void forEachRemaining(Consumer<? super T> sink) {
        runLeaf(sink);
    }

    @Override
    public final boolean tryAdvance(Consumer<? super T> sink) {
        return advance(sink);
    }

    @Override
    public final long estimateSize() {
        return Math.max(source.estimateSize(), unused == null ? 0 : unused.estimateSize());
    }

    @Override
    public final long getExactSizeIfKnown() {
        return unused == null ? source.getExactSizeIfKnown() : -1;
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
            return advance(sink);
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
            return advance(sink);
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
            return advance(sink);
        }

        @Override
        public void forEachRemaining(DoubleConsumer sink) {
            runLeaf(sink);
        }
    }
}
