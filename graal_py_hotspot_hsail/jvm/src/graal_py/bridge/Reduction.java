package graal_py.bridge;

import graal_py.bridge.Recipe.Sink;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A sum, minimum, maximum or count. Ints are reduced as longs, whose low half wraps as they would. */
final class Reduction implements Job {
    /** Enough to fill a GPU, and few enough that combining their results here costs little. */
    private static final int MAX_WORK_ITEMS = 1 << 16;

    private final Pipeline pipeline;
    private final Sink sink;
    private long[] partials;
    private long total;
    private boolean isPresent;

    Reduction(Pipeline pipeline, Sink sink) {
        this.pipeline = pipeline;
        this.sink = sink;
    }

    OptionalLong result() {
        return isPresent ? OptionalLong.of(total) : OptionalLong.empty();
    }

    OptionalInt intResult() {
        return isPresent ? OptionalInt.of((int) total) : OptionalInt.empty();
    }

    @Override
    public long size() {
        return pipeline.size();
    }

    @Override
    public void runOnJvm(long from, long to) {
        BaseStream<?, ?> part = pipeline.part(from, to);
        if (part instanceof Stream<?> objects) {
            add(objects.count());
        } else if (part instanceof DoubleStream doubles) {
            add(doubles.count());
        } else {
            LongStream longs = part instanceof IntStream ints ? ints.asLongStream() : (LongStream) part;
            switch (sink) {
                case SUM -> add(longs.sum());
                case MIN -> longs.min().ifPresent(this::add);
                case MAX -> longs.max().ifPresent(this::add);
                default -> add(longs.count());
            }
        }
    }

    @Override
    public Launch launchFor(long from, int count) {
        partials = new long[2 * Math.min(count, MAX_WORK_ITEMS)];
        return pipeline.builder(from, count).reduceInto(sink, partials);
    }

    @Override
    public void collect() {
        int workItems = partials.length / 2;
        for (int id = 0; id < workItems; id++) {
            long seen = partials[workItems + id];
            if (seen > 0) {
                add(sink == Sink.COUNT ? seen : partials[id]);
            }
        }
    }

    private void add(long value) {
        total = !isPresent ? value : switch (sink) {
            case MIN -> Math.min(total, value);
            case MAX -> Math.max(total, value);
            default -> total + value;
        };
        isPresent = true;
    }
}
