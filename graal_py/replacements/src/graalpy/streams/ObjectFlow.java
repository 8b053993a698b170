package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;
import static graalpy.streams.Shapes.OBJECT;

import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Spliterator;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collector;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Presents a flow of objects as a Stream. */
@SuppressWarnings("unchecked")
final class ObjectFlow<T> extends FlowStream<T, Stream<T>> implements Stream<T> {
    ObjectFlow(Flow flow) {
        super(flow);
    }

    @Override
    public <R> Stream<R> map(Function<? super T, ? extends R> mapper) {
        return new ObjectFlow<>(new Mapping(take(mapper), mapper, OBJECT));
    }

    @Override
    public IntStream mapToInt(ToIntFunction<? super T> mapper) {
        return new IntFlow(new Mapping(take(mapper), mapper, INT));
    }

    @Override
    public LongStream mapToLong(ToLongFunction<? super T> mapper) {
        return new LongFlow(new Mapping(take(mapper), mapper, LONG));
    }

    @Override
    public DoubleStream mapToDouble(ToDoubleFunction<? super T> mapper) {
        return new DoubleFlow(new Mapping(take(mapper), mapper, DOUBLE));
    }

    @Override
    public <R> Stream<R> flatMap(Function<? super T, ? extends Stream<? extends R>> mapper) {
        return new ObjectFlow<>(new FlatMapping(take(mapper), mapper, OBJECT));
    }

    @Override
    public IntStream flatMapToInt(Function<? super T, ? extends IntStream> mapper) {
        return new IntFlow(new FlatMapping(take(mapper), mapper, INT));
    }

    @Override
    public LongStream flatMapToLong(Function<? super T, ? extends LongStream> mapper) {
        return new LongFlow(new FlatMapping(take(mapper), mapper, LONG));
    }

    @Override
    public DoubleStream flatMapToDouble(Function<? super T, ? extends DoubleStream> mapper) {
        return new DoubleFlow(new FlatMapping(take(mapper), mapper, DOUBLE));
    }

    @Override
    public <R> Stream<R> mapMulti(BiConsumer<? super T, ? super Consumer<R>> mapper) {
        return new ObjectFlow<>(new MultiMapping(take(mapper), mapper, OBJECT));
    }

    @Override
    public IntStream mapMultiToInt(BiConsumer<? super T, ? super IntConsumer> mapper) {
        return new IntFlow(new MultiMapping(take(mapper), mapper, INT));
    }

    @Override
    public LongStream mapMultiToLong(BiConsumer<? super T, ? super LongConsumer> mapper) {
        return new LongFlow(new MultiMapping(take(mapper), mapper, LONG));
    }

    @Override
    public DoubleStream mapMultiToDouble(BiConsumer<? super T, ? super DoubleConsumer> mapper) {
        return new DoubleFlow(new MultiMapping(take(mapper), mapper, DOUBLE));
    }

    @Override
    public Stream<T> filter(Predicate<? super T> predicate) {
        return new ObjectFlow<>(new Filter(take(predicate), predicate));
    }

    @Override
    public Stream<T> peek(Consumer<? super T> action) {
        return new ObjectFlow<>(new Peek(take(action), action));
    }

    @Override
    public Stream<T> limit(long count) {
        return new ObjectFlow<>(new Limit(take(count), count));
    }

    @Override
    public Stream<T> skip(long count) {
        return new ObjectFlow<>(new Skip(take(count), count));
    }

    @Override
    public Stream<T> takeWhile(Predicate<? super T> predicate) {
        return new ObjectFlow<>(new Taking(take(predicate), predicate));
    }

    @Override
    public Stream<T> dropWhile(Predicate<? super T> predicate) {
        return new ObjectFlow<>(new Dropping(take(predicate), predicate));
    }

    @Override
    public Stream<T> distinct() {
        return jdk().distinct();
    }

    @Override
    public Stream<T> sorted() {
        return jdk().sorted();
    }

    @Override
    public void forEach(Consumer<? super T> action) {
        giveAllTo(action);
    }

    @Override
    public void forEachOrdered(Consumer<? super T> action) {
        giveAllTo(action);
    }

    @Override
    public boolean anyMatch(Predicate<? super T> predicate) {
        return finds(predicate, true);
    }

    @Override
    public boolean allMatch(Predicate<? super T> predicate) {
        return !finds(predicate, false);
    }

    @Override
    public boolean noneMatch(Predicate<? super T> predicate) {
        return !finds(predicate, true);
    }

    @Override
    public Stream<T> sorted(Comparator<? super T> comparator) {
        return jdk().sorted(comparator);
    }

    @Override
    public Object[] toArray() {
        return (Object[]) gathered();
    }

    @Override
    public <A> A[] toArray(IntFunction<A[]> generator) {
        return jdk().toArray(generator);
    }

    @Override
    public List<T> toList() {
        return jdk().toList();
    }

    @Override
    public T reduce(T identity, BinaryOperator<T> operator) {
        return (T) reduced(Value.of(identity), operator).objectResult;
    }

    @Override
    public Optional<T> reduce(BinaryOperator<T> operator) {
        return optional(reduced(Reduction.OPERATOR, operator));
    }

    @Override
    public <U> U reduce(U identity, BiFunction<U, ? super T, U> accumulator, BinaryOperator<U> combiner) {
        Objects.requireNonNull(combiner);
        return (U) reduced(Value.of(identity), accumulator).objectResult;
    }

    @Override
    public <R> R collect(Supplier<R> supplier, BiConsumer<R, ? super T> accumulator, BiConsumer<R, R> combiner) {
        return accumulated(supplier, accumulator, combiner);
    }

    @Override
    public <R, A> R collect(Collector<? super T, A, R> collector) {
        return jdk().collect(collector);
    }

    @Override
    public Optional<T> min(Comparator<? super T> comparator) {
        return optional(reduced(Reduction.MIN, comparator));
    }

    @Override
    public Optional<T> max(Comparator<? super T> comparator) {
        return optional(reduced(Reduction.MAX, comparator));
    }

    @Override
    public Optional<T> findFirst() {
        return optional(first());
    }

    @Override
    public Optional<T> findAny() {
        return findFirst();
    }

    @Override
    public Iterator<T> iterator() {
        return jdk().iterator();
    }

    @Override
    public Spliterator<T> spliterator() {
        return jdk().spliterator();
    }

    private Optional<T> optional(Reduction reduction) {
        return reduction.count == 0 ? Optional.empty() : Optional.of((T) reduction.objectResult);
    }
}
