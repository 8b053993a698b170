package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

/** Gathers a flow's values in an array that grows. */
final class Gathering extends Sink {
    private static final int FIRST_CAPACITY = 8;

    private final int shape;
    private Object array;
    private int capacity;
    int count;

    Gathering(Flow flow) {
        shape = flow.shape;
        long size = flow.size();
        capacity = size >= 0 && size <= Integer.MAX_VALUE ? (int) size : FIRST_CAPACITY;
        array = newArray(capacity);
    }

    Gathering of(Flow flow) {
        flow.each(this);
        return this;
    }

    @Override
    boolean accept(Value value) {
        if (count == capacity) {
            resize(Math.max(2 * capacity, FIRST_CAPACITY));
        }
        value.storeInto(array, count++);
        return true;
    }

    /** Returns an array of just the values. */
    Object toArray() {
        if (count < capacity) {
            resize(count);
        }
        return array;
    }

    private void resize(int length) {
        Object old = array;
        array = newArray(capacity = length);
        for (int i = 0; i < count; i++) {
            Value.at(old, i, shape).storeInto(array, i);
        }
    }

    private Object newArray(int length) {
        return shape == INT ? new int[length] : shape == LONG ? new long[length]
                : shape == DOUBLE ? new double[length] : new Object[length];
    }
}
