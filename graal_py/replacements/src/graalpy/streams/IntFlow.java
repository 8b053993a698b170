package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;
import static graalpy.streams.Shapes.OBJECT;

import java.util.IntSummaryStatistics;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.PrimitiveIterator;
import java.util.Spliterator;
import java.util.function.BiConsumer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Presents a flow of ints as an IntStream. */
final class IntFlow extends FlowStream<Integer, IntStream> implements IntStream {
    IntFlow(Flow flow) {
        super(flow);
    }

    @Override
    public IntStream map(IntUnaryOperator mapper) {
        return new IntFlow(new Mapping(take(mapper), mapper, INT));
    }

    @Override
    public LongStream mapToLong(IntToLongFunction mapper) {
        return new LongFlow(new Mapping(take(mapper), mapper, LONG));
    }

    @Override
    public DoubleStream mapToDouble(IntToDoubleFunction mapper) {
        return new DoubleFlow(new Mapping(take(mapper), mapper, DOUBLE));
    }

    @Override
    public <U> Stream<U> mapToObj(IntFunction<? extends U> mapper) {
        return new ObjectFlow<>(new Mapping(take(mapper), mapper, OBJECT));
    }

    @Override
    public IntStream flatMap(IntFunction<? extends IntStream> mapper) {
        return new IntFlow(new FlatMapping(take(mapper), mapper, INT));
    }

    @Override
    public IntStream mapMulti(IntMapMultiConsumer mapper) {
        return new IntFlow(new MultiMapping(take(mapper), mapper, INT));
    }

    @Override
    public LongStream asLongStream() {
        return new LongFlow(new Conversion(take(), LONG));
    }

    @Override
    public DoubleStream asDoubleStream() {
        return new DoubleFlow(new Conversion(take(), DOUBLE));
    }

    @Override
    public Stream<Integer> boxed() {
        return new ObjectFlow<>(new Conversion(take(), OBJECT));
    }

    @Override
    public IntStream filter(IntPredicate predicate) {
        return new IntFlow(new Filter(take(predicate), predicate));
    }

    @Override
    public IntStream peek(IntConsumer action) {
        return new IntFlow(new Peek(take(action), action));
    }

    @Override
    public IntStream limit(long count) {
        return new IntFlow(new Limit(take(count), count));
    }

    @Override
    public IntStream skip(long count) {
        return new IntFlow(new Skip(take(count), count));
    }

    @Override
    public IntStream takeWhile(IntPredicate predicate) {
        return new IntFlow(new Taking(take(predicate), predicate));
    }

    @Override
    public IntStream dropWhile(IntPredicate predicate) {
        return new IntFlow(new Dropping(take(predicate), predicate));
    }

    @Override
    public IntStream distinct() {
        return jdk().distinct();
    }

    @Override
    public IntStream sorted() {
        return jdk().sorted();
    }

    @Override
    public void forEach(IntConsumer action) {
        giveAllTo(action);
    }

    @Override
    public void forEachOrdered(IntConsumer action) {
        giveAllTo(action);
    }

    @Override
    public boolean anyMatch(IntPredicate predicate) {
        return finds(predicate, true);
    }

    @Override
    public boolean allMatch(IntPredicate predicate) {
        return !finds(predicate, false);
    }

    @Override
    public boolean noneMatch(IntPredicate predicate) {
        return !finds(predicate, true);
    }

    @Override
    public int[] toArray() {
        return (int[]) gathered();
    }

    @Override
    public int reduce(int identity, IntBinaryOperator operator) {
        return reduced(Value.of(identity), operator).intResult;
    }

    @Override
    public OptionalInt reduce(IntBinaryOperator operator) {
        return optional(reduced(Reduction.OPERATOR, operator));
    }

    @Override
    public <R> R collect(Supplier<R> supplier, ObjIntConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        return accumulated(supplier, accumulator, combiner);
    }

    @Override
    public int sum() {
        return reduced(Reduction.SUM).intResult;
    }

    @Override
    public OptionalDouble average() {
        return asLongStream().average();
    }

    @Override
    public OptionalInt min() {
        return optional(reduced(Reduction.MIN));
    }

    @Override
    public OptionalInt max() {
        return optional(reduced(Reduction.MAX));
    }

    @Override
    public OptionalInt findFirst() {
        return optional(first());
    }

    @Override
    public OptionalInt findAny() {
        return findFirst();
    }

    @Override
    public IntSummaryStatistics summaryStatistics() {
        IntSummaryStatistics statistics = new IntSummaryStatistics();
        giveAllTo(statistics);
        return statistics;
    }

    @Override
    public PrimitiveIterator.OfInt iterator() {
        return jdk().iterator();
    }

    @Override
    public Spliterator.OfInt spliterator() {
        return jdk().spliterator();
    }

    private static OptionalInt optional(Reduction reduction) {
        return reduction.count == 0 ? OptionalInt.empty() : OptionalInt.of(reduction.intResult);
    }
}
