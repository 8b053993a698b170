package graal_py.streams;

import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** A tally is a count, sum, minimum or maximum over several launches. Ints go as longs, whose low half wraps alike. */
final class Tally {
    private final Plan plan;
    private long total;
    private double extreme;
    private boolean isPresent;

    Tally(Plan plan) {
        this.plan = plan;
    }

    void collect(PieceResults results) {
        for (int workItem = 0; workItem < results.workItems; workItem++) {
            if (!results.isKept(workItem)) {
                continue;
            }
            if (results.values instanceof double[] doubles) {
                double value = doubles[workItem];
                extreme = !isPresent ? value : plan.way == Plan.MIN ? Math.min(extreme, value) : Math.max(extreme, value);
            } else {
                long value = results.values instanceof int[] ints ? ints[workItem] : ((long[]) results.values)[workItem];
                total = !isPresent ? value : plan.way == Plan.MIN ? Math.min(total, value)
                        : plan.way == Plan.MAX ? Math.max(total, value) : total + value;
            }
            isPresent = true;
        }
    }

    /** Gives the result to the JDK's sink for the terminal operation, as if it were one more value. */
    void addTo(Object sink) {
        if (!isPresent) {
            return;
        }
        if (plan.way == Plan.COUNT) {
            Terminal.addToCount(sink, total);
        } else if (plan.valueArray == int[].class) {
            ((IntConsumer) sink).accept((int) total);
        } else if (plan.valueArray == long[].class) {
            ((LongConsumer) sink).accept(total);
        } else {
            ((DoubleConsumer) sink).accept(extreme);
        }
    }
}
