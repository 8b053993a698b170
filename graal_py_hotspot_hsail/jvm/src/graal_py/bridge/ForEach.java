package graal_py.bridge;

import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A stream's {@code forEach}. {@code type} is the interface through which the action is called. */
record ForEach(Pipeline pipeline, Object action, Class<?> type) implements Job {
    @Override
    public long size() {
        return pipeline.size();
    }

    @Override
    @SuppressWarnings("unchecked")
    public void runOnJvm(long from, long to) {
        BaseStream<?, ?> part = pipeline.part(from, to);
        if (part instanceof IntStream ints) {
            ints.forEach((IntConsumer) action);
        } else if (part instanceof LongStream longs) {
            longs.forEach((LongConsumer) action);
        } else if (part instanceof DoubleStream doubles) {
            doubles.forEach((DoubleConsumer) action);
        } else {
            ((Stream<Object>) part).forEach((Consumer<Object>) action);
        }
    }

    @Override
    public Launch launchFor(long from, int count) {
        return pipeline.builder(from, count).call(action, type, true, false).build();
    }
}
