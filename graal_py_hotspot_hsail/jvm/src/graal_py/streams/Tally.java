package graal_py.streams;

import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** A tally is a count, sum, minimum or maximum over several launches. Ints go as longs, whose low half wraps alike. */
final class Tally {
    private final Plan plan;
    private long total;
    private double extreme;
    private final ExactSum sum;
    private boolean isPresent;

    Tally(Plan plan) {
        this.plan = plan;
        sum = plan.isExactSum ? new ExactSum() : null;
    }

    void collect(PieceResults results) {
        if (sum != null) {
            sum.merge((long[]) results.values);
            return;
        }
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

    /** Gives the result to the last of a chain of the JDK's sinks, as if it were one more value. */
    void addTo(Object sinks) {
        Object sink = Stage.downstream(sinks, plan.links);
        if (sum != null) {
            LargeSums.stateOf(sink).merge(sum);
        } else if (isPresent) {
            addValueTo(sink);
        }
    }

    private void addValueTo(Object sink) {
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
