package graal_py.streams;

import graal_py.bridge.Memory;
import graal_py.inplace.CardKernel;
import graal_py.streams.Plan.Ending;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import jdk.internal.vm.annotation.DontInline;

/** Holds what a kernel's work-items make of a piece, until the rest of the JDK's sinks take it in order. */
final class PieceResults implements IntConsumer {
    /** These are the states that {@code graalpy.streams.Kernels} gives a work-item. */
    private static final byte UNFINISHED = 0, KEPT = 1;
    /** So many groups fill a GPU about twice over. */
    static final int GROUPS = 1 << 12;

    final Plan plan;

    /**
     * Each has an element for every work-item, or is null if the plan has no use for it. If a plan is
     * grouped, a group counts as one work-item here. The values of an exact sum are its cells.
     */
    Object values;
    byte[] states;
    /** These are such arrays too, one for each of the plan's key functions. */
    final Object[] keys;
    /** If the values are packed, this has a mark for each warp, as {@code graalpy.streams.Compaction} makes them. */
    long[] marks;

    Items piece;
    int workItems;
    /** The number of items that each work-item has, if they are neighbours. */
    int chunk;

    private final BitSet handedBack = new BitSet(0);
    private final AtomicInteger taken = new AtomicInteger();
    private int capacity;
    /** What a work-item has thrown in a lazy job. It is thrown on only if that item turns out to be needed. */
    private Throwable thrown;

    PieceResults(Plan plan) {
        this.plan = plan;
        keys = new Object[plan.keyArrays.length];
    }

    /** Returns results that are ready for a piece, or null if the plan has none. */
    static PieceResults of(Plan plan, Items piece, int mostFolds) {
        return plan.hasResults() ? new PieceResults(plan).reset(piece, mostFolds) : null;
    }

    /** Makes room for another piece. If it is folded, it gets no more than so many work-items. */
    PieceResults reset(Items next, int mostFolds) {
        piece = next;
        int size = (int) next.size();
        chunk = plan.ending == Ending.FOLD ? (size - 1) / mostFolds + 1 : 1;
        workItems = plan.isGrouped ? Math.min((size - 1) / CardKernel.GROUP_SIZE + 1, GROUPS)
                : plan.way == Plan.OPERATOR || chunk == 1 ? (size - 1) / chunk + 1 : mostFolds;
        if (capacity < workItems) {
            capacity = workItems;
            Class<?> element = plan.ending == Ending.GATHER ? Object.class : plan.valueArray.getComponentType();
            values = plan.hasValues ? Array.newInstance(element, plan.isExactSum ? ExactSum.CELLS : capacity) : null;
            states = plan.hasStates && plan.ending != Ending.GATHER ? new byte[capacity] : null;
            marks = plan.isPacked ? new long[(capacity - 1) / CardKernel.WARP_SIZE + 1] : null;
            for (int i = 0; i < keys.length; i++) {
                keys[i] = Array.newInstance(plan.keyArrays[i].getComponentType(), capacity);
            }
        } else if (plan.isLazy) {
            Arrays.fill(states, 0, workItems, UNFINISHED);
        }
        taken.set(0);
        handedBack.clear();
        thrown = null;
        return this;
    }

    /** Returns all the arrays that a kernel fills, of which some may be null. */
    Object[] arrays() {
        Object[] arrays = Arrays.copyOf(new Object[] {values, states, marks}, 3 + keys.length);
        System.arraycopy(keys, 0, arrays, 3, keys.length);
        return arrays;
    }

    /** Counts work-items that a leaf is done with, and tells whether the arrays are then free and hold no objects. */
    boolean isSpareAfter(int count) {
        return taken.addAndGet(count) == workItems && !(values instanceof Object[]) && !Arrays.asList(plan.keyArrays).contains(Object[].class);
    }

    /** Takes note of a work-item that the kernel has left to the JVM, which runs it when its turn comes. */
    @Override
    public void accept(int workItem) {
        handedBack.set(workItem);
    }

    /** Throws what a work-item has, or in a lazy job keeps that for its turn. */
    void fail(Throwable exception) {
        if (!plan.isLazy) {
            Memory.raise(exception);
        }
        thrown = exception;
    }

    boolean isKept(int workItem) {
        return states == null || states[workItem] == KEPT;
    }

    /** Feeds what some work-items have made to a leaf's sinks, and returns the number of values. */
    @DontInline
    long drain(Leaf leaf, int from, int to) {
        if (plan.isPacked) {
            return drainPacked(leaf, from, to);
        }
        boolean isPlain = plan.ending == Ending.BUFFER && thrown == null;
        long count = 0;
        while (from < to) {
            int stop = handedBack.nextSetBit(from);
            stop = stop < 0 || stop > to ? to : stop;
            int end = !isPlain ? from : states == null ? stop : from;
            while (isPlain && end < stop && states[end] == KEPT) {
                end++;
            }
            if (end > from) { // A run of values goes through one tight loop.
                leaf.feedValues(values, from, end);
                count += end - from;
                from = end;
            } else {
                count += feed(leaf, from++);
            }
        }
        return count;
    }

    private long drainPacked(Leaf leaf, int from, int to) {
        long count = 0;
        for (int first = from & -CardKernel.WARP_SIZE; first < to; first += CardKernel.WARP_SIZE) {
            long mark = marks[first / CardKernel.WARP_SIZE];
            int start = placeOf(mark, Math.max(from - first, 0)), end = placeOf(mark, Math.min(to - first, CardKernel.WARP_SIZE));
            if (start < end) {
                leaf.feedValues(values, start, end);
                count += end - start;
            }
        }
        return count;
    }

    /** Returns where a warp's packed values start, from some lane on. */
    private static int placeOf(long mark, int lane) {
        return (int) (mark >>> Integer.SIZE) + Long.bitCount(mark & (1L << lane) - 1);
    }

    /** Feeds what one work-item has made to a leaf's sinks, and returns the number of values or items that that is. */
    int feed(Leaf leaf, int workItem) {
        if (handedBack.get(workItem)) {
            return feedItems(leaf, workItem);
        }
        if (thrown != null && states[workItem] == UNFINISHED) {
            Memory.raise(thrown);
        }
        if (!isKept(workItem)) {
            return 0;
        }
        if (plan.ending == Ending.GATHER) {
            Object array = ((Object[]) values)[workItem];
            ((Object[]) values)[workItem] = null;
            new Items(plan.valueArray, array, 0, Array.getLength(array)).feed(leaf.downstream());
            return Array.getLength(array);
        }
        if (plan.ending == Ending.MATCH) {
            Terminal.endMatch(leaf.downstream());
        } else if (plan.way == Plan.COUNT) {
            Terminal.addToCount(leaf.downstream(), ((long[]) values)[workItem]);
        } else if (keys.length == 0) {
            feedValue(leaf, workItem);
        } else {
            KnownKeys[] known = leaf.knownKeys();
            for (int i = 0; i < keys.length; i++) {
                known[plan.keyPlaces[i]].keys = keys[i];
                known[plan.keyPlaces[i]].index = workItem;
            }
            feedValue(leaf, workItem);
            for (KnownKeys each : known) {
                each.keys = null;
            }
        }
        return 1;
    }

    private void feedValue(Leaf leaf, int workItem) {
        if (values == null) {
            piece.slice(workItem, 1).feed(leaf.sinks);
        } else {
            new Items(plan.valueArray, values, workItem, 1).feed(leaf.downstream());
        }
    }

    /** Runs a work-item's items through all the JDK's sinks. */
    private int feedItems(Leaf leaf, int workItem) {
        if (plan.way == Plan.OPERATOR || chunk == 1) {
            long first = (long) workItem * chunk;
            piece.slice(first, Math.min(chunk, piece.size() - first)).feed(leaf.sinks);
        } else {
            for (long index = workItem; index < piece.size(); index += workItems) {
                piece.slice(index, 1).feed(leaf.sinks);
            }
        }
        return 1;
    }
}
