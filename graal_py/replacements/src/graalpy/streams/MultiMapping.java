package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;
import static graalpy.streams.Shapes.OBJECT;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Passes on the values that a function emits for each value. */
final class MultiMapping extends Step {
    MultiMapping(Flow upstream, Object function, int shape) {
        super(upstream, function, shape);
    }

    @Override
    boolean accept(Value value, Sink next) {
        Emitter emitter = new Emitter(next);
        value.expand(function, emitter);
        return emitter.wantsMore;
    }

    @Override
    @SuppressWarnings("unchecked")
    Object toJdk() {
        Object stream = upstream.toJdk();
        if (upstream.shape != OBJECT) {
            return shape == INT ? ((IntStream) stream).mapMulti((IntStream.IntMapMultiConsumer) function)
                    : shape == LONG ? ((LongStream) stream).mapMulti((LongStream.LongMapMultiConsumer) function)
                    : ((DoubleStream) stream).mapMulti((DoubleStream.DoubleMapMultiConsumer) function);
        }
        Stream<Object> objects = (Stream<Object>) stream;
        return shape == INT ? objects.mapMultiToInt((BiConsumer<Object, IntConsumer>) function)
                : shape == LONG ? objects.mapMultiToLong((BiConsumer<Object, LongConsumer>) function)
                : shape == DOUBLE ? objects.mapMultiToDouble((BiConsumer<Object, DoubleConsumer>) function)
                : objects.mapMulti((BiConsumer<Object, Consumer<Object>>) function);
    }
}
