package graalpy.streams;

import static graalpy.streams.Shapes.INT;

import java.util.stream.IntStream;

/** This source yields the ints from one up to another, without that, in steps that must not overflow. */
final class Indices extends Flow {
    private final int from;
    private final int to;
    private final int step;

    Indices(int from, int to, int step) {
        super(INT);
        this.from = from;
        this.to = to;
        this.step = step;
    }

    @Override
    boolean each(Sink sink) {
        for (int i = from; i < to; i += step) {
            if (!sink.accept(Value.of(i))) {
                return false;
            }
        }
        return true;
    }

    @Override
    long size() {
        return Math.max((long) to - from, 0);
    }

    @Override
    Object toJdk() {
        return IntStream.range(from, to);
    }
}
