package graalpy.streams;

import static graalpy.streams.Shapes.INT;

import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** This source yields the ints or longs from one to another, with both, which may be the largest there are. */
final class Range extends Flow {
    private final long first;
    private final long last;
    private final boolean isEmpty;

    Range(long first, long last, boolean isEmpty, int shape) {
        super(shape);
        this.first = first;
        this.last = last;
        this.isEmpty = isEmpty;
    }

    @Override
    boolean each(Sink sink) {
        if (isEmpty) {
            return true;
        }
        if (shape == INT) {
            for (int i = (int) first; sink.accept(Value.of(i)); i++) {
                if (i == (int) last) {
                    return true;
                }
            }
        } else {
            for (long i = first; sink.accept(Value.of(i)); i++) {
                if (i == last) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    long size() {
        long size = last - first + 1;
        return isEmpty ? 0 : size > 0 ? size : -1;
    }

    @Override
    Object toJdk() {
        long start = isEmpty ? 1 : first;
        long end = isEmpty ? 0 : last;
        return shape == INT ? IntStream.rangeClosed((int) start, (int) end) : LongStream.rangeClosed(start, end);
    }
}
