package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;
import static graalpy.streams.Shapes.OBJECT;

import java.util.DoubleSummaryStatistics;
import java.util.OptionalDouble;
import java.util.PrimitiveIterator;
import java.util.Spliterator;
import java.util.function.BiConsumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Presents a flow of doubles as a DoubleStream. */
final class DoubleFlow extends FlowStream<Double, DoubleStream> implements DoubleStream {
    DoubleFlow(Flow flow) {
        super(flow);
    }

    @Override
    public IntStream mapToInt(DoubleToIntFunction mapper) {
        return new IntFlow(new Mapping(take(mapper), mapper, INT));
    }

    @Override
    public LongStream mapToLong(DoubleToLongFunction mapper) {
        return new LongFlow(new Mapping(take(mapper), mapper, LONG));
    }

    @Override
    public DoubleStream map(DoubleUnaryOperator mapper) {
        return new DoubleFlow(new Mapping(take(mapper), mapper, DOUBLE));
    }

    @Override
    public <U> Stream<U> mapToObj(DoubleFunction<? extends U> mapper) {
        return new ObjectFlow<>(new Mapping(take(mapper), mapper, OBJECT));
    }

    @Override
    public DoubleStream flatMap(DoubleFunction<? extends DoubleStream> mapper) {
        return new DoubleFlow(new FlatMapping(take(mapper), mapper, DOUBLE));
    }

    @Override
    public DoubleStream mapMulti(DoubleMapMultiConsumer mapper) {
        return new DoubleFlow(new MultiMapping(take(mapper), mapper, DOUBLE));
    }

    @Override
    public Stream<Double> boxed() {
        return new ObjectFlow<>(new Conversion(take(), OBJECT));
    }

    @Override
    public DoubleStream filter(DoublePredicate predicate) {
        return new DoubleFlow(new Filter(take(predicate), predicate));
    }

    @Override
    public DoubleStream peek(DoubleConsumer action) {
        return new DoubleFlow(new Peek(take(action), action));
    }

    @Override
    public DoubleStream limit(long count) {
        return new DoubleFlow(new Limit(take(count), count));
    }

    @Override
    public DoubleStream skip(long count) {
        return new DoubleFlow(new Skip(take(count), count));
    }

    @Override
    public DoubleStream takeWhile(DoublePredicate predicate) {
        return new DoubleFlow(new Taking(take(predicate), predicate));
    }

    @Override
    public DoubleStream dropWhile(DoublePredicate predicate) {
        return new DoubleFlow(new Dropping(take(predicate), predicate));
    }

    @Override
    public DoubleStream distinct() {
        return jdk().distinct();
    }

    @Override
    public DoubleStream sorted() {
        return jdk().sorted();
    }

    @Override
    public void forEach(DoubleConsumer action) {
        giveAllTo(action);
    }

    @Override
    public void forEachOrdered(DoubleConsumer action) {
        giveAllTo(action);
    }

    @Override
    public boolean anyMatch(DoublePredicate predicate) {
        return finds(predicate, true);
    }

    @Override
    public boolean allMatch(DoublePredicate predicate) {
        return !finds(predicate, false);
    }

    @Override
    public boolean noneMatch(DoublePredicate predicate) {
        return !finds(predicate, true);
    }

    @Override
    public double[] toArray() {
        return (double[]) gathered();
    }

    @Override
    public double reduce(double identity, DoubleBinaryOperator operator) {
        return reduced(Value.of(identity), operator).doubleResult;
    }

    @Override
    public OptionalDouble reduce(DoubleBinaryOperator operator) {
        return optional(reduced(Reduction.OPERATOR, operator));
    }

    @Override
    public <R> R collect(Supplier<R> supplier, ObjDoubleConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        return accumulated(supplier, accumulator, combiner);
    }

    @Override
    public double sum() {
        return new CompensatedSum().of(take()).result();
    }

    @Override
    public OptionalDouble average() {
        CompensatedSum sum = new CompensatedSum().of(take());
        return optionalMean(sum.result(), sum.count);
    }

    @Override
    public OptionalDouble min() {
        return optional(reduced(Reduction.MIN));
    }

    @Override
    public OptionalDouble max() {
        return optional(reduced(Reduction.MAX));
    }

    @Override
    public OptionalDouble findFirst() {
        return optional(first());
    }

    @Override
    public OptionalDouble findAny() {
        return findFirst();
    }

    @Override
    public DoubleSummaryStatistics summaryStatistics() {
        DoubleSummaryStatistics statistics = new DoubleSummaryStatistics();
        giveAllTo(statistics);
        return statistics;
    }

    @Override
    public PrimitiveIterator.OfDouble iterator() {
        return jdk().iterator();
    }

    @Override
    public Spliterator.OfDouble spliterator() {
        return jdk().spliterator();
    }

    private static OptionalDouble optional(Reduction reduction) {
        return reduction.count == 0 ? OptionalDouble.empty() : OptionalDouble.of(reduction.doubleResult);
    }
}
