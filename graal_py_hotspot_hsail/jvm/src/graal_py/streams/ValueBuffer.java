package graal_py.streams;

import graal_py.bridge.Launch;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntConsumer;

/** Holds the values that a kernel makes of a piece's items, until the rest of the JDK's sinks take them in order. */
final class ValueBuffer implements IntConsumer {
    final int capacity;

    private final Class<?> arrayClass;
    private final Object values;
    /** Which items have passed the filters. It is null if there are none. */
    private final boolean[] kept;
    private final BitSet handedBack = new BitSet(0);

    ValueBuffer(Plan plan, int capacity) {
        this.capacity = capacity;
        arrayClass = plan.bufferArray;
        values = Array.newInstance(arrayClass.getComponentType(), capacity);
        kept = plan.filters ? new boolean[capacity] : null;
    }

    Launch launch(Job job, Items piece) {
        return job.through(piece).bufferInto(values, kept);
    }

    /** Takes note of an item that the kernel has left to the JVM, which runs it when its turn comes. */
    @Override
    public void accept(int index) {
        handedBack.set(index);
    }

    /** Feeds the values to {@code downstream}, and the items that were handed back to the whole chain of sinks. */
    void drain(Items piece, Object sinks, Object downstream) {
        int size = (int) piece.size();
        int from = 0;
        for (int index = handedBack.nextSetBit(0); index >= 0; index = handedBack.nextSetBit(from)) {
            feed(from, index, downstream);
            piece.slice(index, 1).feed(sinks);
            from = index + 1;
        }
        feed(from, size, downstream);
        handedBack.clear();
        if (kept != null) {
            Arrays.fill(kept, 0, size, false);
        }
    }

    /** Feeds each run of values that were kept. */
    private void feed(int from, int to, Object sink) {
        while (from < to) {
            int end = kept == null ? to : from;
            while (end < to && kept[end]) {
                end++;
            }
            if (end > from) {
                new Items(arrayClass, values, from, end - from).feed(sink);
            }
            from = end + 1;
        }
    }
}
