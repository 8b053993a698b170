package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;
import static graalpy.streams.Shapes.OBJECT;

import java.util.LongSummaryStatistics;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Spliterator;
import java.util.function.BiConsumer;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Presents a flow of longs as a LongStream. */
final class LongFlow extends FlowStream<Long, LongStream> implements LongStream {
    LongFlow(Flow flow) {
        super(flow);
    }

    @Override
    public IntStream mapToInt(LongToIntFunction mapper) {
        return new IntFlow(new Mapping(take(mapper), mapper, INT));
    }

    @Override
    public LongStream map(LongUnaryOperator mapper) {
        return new LongFlow(new Mapping(take(mapper), mapper, LONG));
    }

    @Override
    public DoubleStream mapToDouble(LongToDoubleFunction mapper) {
        return new DoubleFlow(new Mapping(take(mapper), mapper, DOUBLE));
    }

    @Override
    public <U> Stream<U> mapToObj(LongFunction<? extends U> mapper) {
        return new ObjectFlow<>(new Mapping(take(mapper), mapper, OBJECT));
    }

    @Override
    public LongStream flatMap(LongFunction<? extends LongStream> mapper) {
        return new LongFlow(new FlatMapping(take(mapper), mapper, LONG));
    }

    @Override
    public LongStream mapMulti(LongMapMultiConsumer mapper) {
        return new LongFlow(new MultiMapping(take(mapper), mapper, LONG));
    }

    @Override
    public DoubleStream asDoubleStream() {
        return new DoubleFlow(new Conversion(take(), DOUBLE));
    }

    @Override
    public Stream<Long> boxed() {
        return new ObjectFlow<>(new Conversion(take(), OBJECT));
    }

    @Override
    public LongStream filter(LongPredicate predicate) {
        return new LongFlow(new Filter(take(predicate), predicate));
    }

    @Override
    public LongStream peek(LongConsumer action) {
        return new LongFlow(new Peek(take(action), action));
    }

    @Override
    public LongStream limit(long count) {
        return new LongFlow(new Limit(take(count), count));
    }

    @Override
    public LongStream skip(long count) {
        return new LongFlow(new Skip(take(count), count));
    }

    @Override
    public LongStream takeWhile(LongPredicate predicate) {
        return new LongFlow(new Taking(take(predicate), predicate));
    }

    @Override
    public LongStream dropWhile(LongPredicate predicate) {
        return new LongFlow(new Dropping(take(predicate), predicate));
    }

    @Override
    public LongStream distinct() {
        return jdk().distinct();
    }

    @Override
    public LongStream sorted() {
        return jdk().sorted();
    }

    @Override
    public void forEach(LongConsumer action) {
        giveAllTo(action);
    }

    @Override
    public void forEachOrdered(LongConsumer action) {
        giveAllTo(action);
    }

    @Override
    public boolean anyMatch(LongPredicate predicate) {
        return finds(predicate, true);
    }

    @Override
    public boolean allMatch(LongPredicate predicate) {
        return !finds(predicate, false);
    }

    @Override
    public boolean noneMatch(LongPredicate predicate) {
        return !finds(predicate, true);
    }

    @Override
    public long[] toArray() {
        return (long[]) gathered();
    }

    @Override
    public long reduce(long identity, LongBinaryOperator operator) {
        return reduced(Value.of(identity), operator).longResult;
    }

    @Override
    public OptionalLong reduce(LongBinaryOperator operator) {
        return optional(reduced(Reduction.OPERATOR, operator));
    }

    @Override
    public <R> R collect(Supplier<R> supplier, ObjLongConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        return accumulated(supplier, accumulator, combiner);
    }

    @Override
    public long sum() {
        return reduced(Reduction.SUM).longResult;
    }

    @Override
    public OptionalDouble average() {
        Reduction sum = reduced(Reduction.SUM);
        return optionalMean(sum.longResult, sum.count);
    }

    @Override
    public OptionalLong min() {
        return optional(reduced(Reduction.MIN));
    }

    @Override
    public OptionalLong max() {
        return optional(reduced(Reduction.MAX));
    }

    @Override
    public OptionalLong findFirst() {
        return optional(first());
    }

    @Override
    public OptionalLong findAny() {
        return findFirst();
    }

    @Override
    public LongSummaryStatistics summaryStatistics() {
        LongSummaryStatistics statistics = new LongSummaryStatistics();
        giveAllTo(statistics);
        return statistics;
    }

    @Override
    public PrimitiveIterator.OfLong iterator() {
        return jdk().iterator();
    }

    @Override
    public Spliterator.OfLong spliterator() {
        return jdk().spliterator();
    }

    private static OptionalLong optional(Reduction reduction) {
        return reduction.count == 0 ? OptionalLong.empty() : OptionalLong.of(reduction.longResult);
    }
}
