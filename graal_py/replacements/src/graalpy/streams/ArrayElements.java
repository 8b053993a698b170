package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

import java.util.Arrays;

/** This source yields part of an array. */
final class ArrayElements extends Flow {
    private final Object array;
    private final int from;
    private final int to;

    ArrayElements(Object array, int from, int to, int shape) {
        super(shape);
        this.array = array;
        this.from = from;
        this.to = to;
    }

    @Override
    boolean each(Sink sink) {
        for (int i = from; i < to; i++) {
            if (!sink.accept(Value.at(array, i, shape))) {
                return false;
            }
        }
        return true;
    }

    @Override
    long size() {
        return to - from;
    }

    @Override
    Object toJdk() {
        return shape == INT ? Arrays.stream((int[]) array, from, to)
                : shape == LONG ? Arrays.stream((long[]) array, from, to)
                : shape == DOUBLE ? Arrays.stream((double[]) array, from, to) : Arrays.stream((Object[]) array, from, to);
    }
}
