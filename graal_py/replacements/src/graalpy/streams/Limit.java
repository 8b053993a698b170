package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Passes on the first so many values. */
final class Limit extends Step {
    private final long count;
    private long passed;
    private boolean isWanted = true;

    Limit(Flow upstream, long count) {
        super(upstream, null, upstream.shape);
        this.count = count;
    }

    @Override
    boolean accept(Value value, Sink next) {
        if (passed < count) {
            passed++;
            isWanted = next.accept(value);
        }
        return passed < count && isWanted;
    }

    @Override
    boolean each(Sink next) {
        if (count > 0) {
            super.each(next);
        }
        return isWanted;
    }

    @Override
    long size() {
        return Math.min(upstream.size(), count);
    }

    @Override
    Object toJdk() {
        Object stream = upstream.toJdk();
        return shape == INT ? ((IntStream) stream).limit(count)
                : shape == LONG ? ((LongStream) stream).limit(count)
                : shape == DOUBLE ? ((DoubleStream) stream).limit(count) : ((Stream<?>) stream).limit(count);
    }
}
