package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Passes on all but the first so many values. */
final class Skip extends Step {
    private final long count;
    private long skipped;

    Skip(Flow upstream, long count) {
        super(upstream, null, upstream.shape);
        this.count = count;
    }

    @Override
    boolean accept(Value value, Sink next) {
        if (skipped < count) {
            skipped++;
            return true;
        }
        return next.accept(value);
    }

    @Override
    long size() {
        long size = upstream.size();
        return size < 0 ? size : Math.max(size - count, 0);
    }

    @Override
    Object toJdk() {
        Object stream = upstream.toJdk();
        return shape == INT ? ((IntStream) stream).skip(count)
                : shape == LONG ? ((LongStream) stream).skip(count)
                : shape == DOUBLE ? ((DoubleStream) stream).skip(count) : ((Stream<?>) stream).skip(count);
    }
}
