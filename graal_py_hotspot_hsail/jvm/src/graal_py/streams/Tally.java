package graal_py.streams;

import graal_py.bridge.Recipe.Sink;
import graal_py.bridge.Slot;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** A tally is a sum, minimum, maximum or count from a device. Ints go as longs, whose low half wraps as they would. */
final class Tally {
    /** Enough work-items to fill a GPU, and few enough that combining their results here costs little. */
    private static final int MAX_WORK_ITEMS = 1 << 16;

    private final Plan plan;
    private long total;
    private boolean isPresent;

    Tally(Plan plan) {
        this.plan = plan;
    }

    /** Makes the array in which a launch over so many items leaves its results. */
    static long[] partialsFor(long items) {
        return new long[2 * (int) Math.min(items, MAX_WORK_ITEMS)];
    }

    void collect(long[] partials) {
        int workItems = partials.length / 2;
        for (int id = 0; id < workItems; id++) {
            long seen = partials[workItems + id];
            if (seen > 0) {
                add(plan.reduction == Sink.COUNT ? seen : partials[id]);
            }
        }
    }

    private void add(long value) {
        total = !isPresent ? value : switch (plan.reduction) {
            case MIN -> Math.min(total, value);
            case MAX -> Math.max(total, value);
            default -> total + value;
        };
        isPresent = true;
    }

    /** Gives the result to the JDK's sink for the terminal operation, as if it were one more value. */
    void addTo(Object sink) {
        if (!isPresent) {
            return;
        }
        if (plan.reduction == Sink.COUNT) {
            Slot.of(sink.getClass(), "count").addLong(sink, total);
        } else if (plan.resultArray == int[].class) {
            ((IntConsumer) sink).accept((int) total);
        } else {
            ((LongConsumer) sink).accept(total);
        }
    }
}
