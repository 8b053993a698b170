// Each class of java.util.concurrent.atomic, within one work-item.
package jtests.jdk;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.atomic.AtomicStampedReference;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import jtests.support.ArgumentsTester;

public class AtomicVariablesTest extends ArgumentsTester {
    private static final int RANGE = 12;

    static class Counter {
        volatile int small;
        volatile long large;
        volatile String label;
    }

    static final AtomicIntegerFieldUpdater<Counter> SMALL =
            AtomicIntegerFieldUpdater.newUpdater(Counter.class, "small");
    static final AtomicLongFieldUpdater<Counter> LARGE =
            AtomicLongFieldUpdater.newUpdater(Counter.class, "large");
    static final AtomicReferenceFieldUpdater<Counter, String> LABEL =
            AtomicReferenceFieldUpdater.newUpdater(Counter.class, String.class, "label");

    public static void run(long[] out, int gid) {
        out[6 * gid] = new AtomicInteger(gid).accumulateAndGet(5, Math::max) + new AtomicLong(gid).decrementAndGet();
        AtomicBoolean flag = new AtomicBoolean(gid % 2 == 0);
        out[6 * gid + 1] = (flag.compareAndSet(true, false) ? 2 : 0) + (flag.getAndSet(true) ? 1 : 0);
        AtomicReference<String> text = new AtomicReference<>("a");
        AtomicStampedReference<String> stamped = new AtomicStampedReference<>("a", gid);
        stamped.compareAndSet("a", "bb", 3, 4);
        out[6 * gid + 2] = text.updateAndGet(old -> old + stamped.getReference()).length();
        LongAdder sum = new LongAdder();
        DoubleAdder realSum = new DoubleAdder();
        LongAccumulator largest = new LongAccumulator(Math::max, 4);
        for (int i = 0; i < gid; i++) {
            sum.add(i);
            realSum.add(i / 2.0);
            largest.accumulate(i);
        }
        out[6 * gid + 3] = sum.sumThenReset() + sum.sum() + realSum.longValue() * 100 + largest.get() * 10000;
        Counter counter = new Counter();
        LABEL.compareAndSet(counter, null, "set");
        out[6 * gid + 4] = SMALL.addAndGet(counter, gid) + LARGE.incrementAndGet(counter) + counter.label.length();
        AtomicLongArray longs = new AtomicLongArray(new long[] {1, 2, 3});
        try {
            out[6 * gid + 5] = longs.addAndGet(gid % 3, 1L << 40) + new AtomicIntegerArray(9).incrementAndGet(gid);
        } catch (RuntimeException error) {
            out[6 * gid + 5] = error.toString().hashCode();
        }
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[6 * RANGE]});
    }
}
